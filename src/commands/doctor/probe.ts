import type { Options } from "../../core/options.js";
import type { Say } from "../../core/words/index.js";
import type { Workspace } from "../../store/workspace.js";

export interface DoctorRequest {
  workspace: Workspace;
  say: Say;
  refreshModelCache?: boolean;
  notifyTest?: boolean;
}

/** `optional` is something missing or broken that a run can do without. */
export interface Finding {
  name: string;
  state: "ok" | "optional" | "failed";
  detail: string;
  fix?: string;
}

/** `options` are those that a run would have here with no flag given. */
export type Probe = (subject: DoctorRequest & { options: Options }) => Finding[] | Promise<Finding[]>;
