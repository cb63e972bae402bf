import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { LongRunError } from "../../core/errors.js";
import { words } from "../../core/words/index.js";
import { importCopilotTask } from "./copilot-task.js";
import type { ImportedProject } from "./imported.js";
import { importMissionControl } from "./mission-control.js";
import { importProjectFiles } from "./project-files.js";

export type { ImportedProject } from "./imported.js";

/** What to look for in the folder, and who reads the folder that holds it. The first that is there is taken. */
const FORMATS: [folder: string, sign: string, read: (dir: string) => ImportedProject][] = [
  [".copilot-mission-control", "runs", importMissionControl],
  [".copilot-task", "state.json", importCopilotTask],
  [".", "PROJECT.md", importProjectFiles],
  [".", "state.json", importCopilotTask],
  [".", "status.json", importMissionControl],
  [".", "runs", importMissionControl],
];

/** Reads another tool's state, from its own folder or the project that holds it, and changes nothing there. */
export function importProject(dir: string): ImportedProject {
  if (!existsSync(dir)) throw new LongRunError("not-found", words("task-file.no-such-path", { path: dir }));
  for (const [folder, sign, read] of FORMATS) {
    if (existsSync(join(dir, folder, sign))) return read(resolve(dir, folder));
  }
  throw new LongRunError("bad-input", words("task-file.nothing-to-import", { path: dir }));
}
