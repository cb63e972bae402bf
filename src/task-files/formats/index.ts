import type { DataFormat } from "../data/list.js";
import { dataFile } from "../data/plan-file.js";
import type { PlanFile } from "../plan.js";
import type { Source } from "../source.js";
import { backlogTask } from "./backlog.js";
import { beads } from "./beads.js";
import { features } from "./features.js";
import { issues } from "./issues.js";
import { markdownPlan } from "./markdown.js";
import { native } from "./native.js";
import { prd } from "./prd.js";
import { taskMaster } from "./task-master.js";

/** The formats in JSON, JSON Lines or YAML. The first that finds its list is taken. */
export const DATA_FORMATS: DataFormat[] = [beads, native, prd, issues, features, taskMaster];

export function openPlan(source: Source): PlanFile {
  return dataFile(source, DATA_FORMATS) ?? backlogTask(source) ?? markdownPlan(source);
}
