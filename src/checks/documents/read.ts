import { existsSync, realpathSync } from "node:fs";
import { isInside } from "../../system/files.js";
import { readText } from "../../system/text.js";

export const LEADS_OUT = "it is a link that leads out of the workspace, so it was not read";

/** LongRun reads from outside the sandbox, so a worker's link must not show it a file that the worker may not read. */
export function leadsOut(root: string, path: string): boolean {
  return isInside(root, path) && existsSync(path) && !isInside(realpathSync(root), realpathSync(path));
}

/** Empty if the document is missing, or leads out. */
export function readDocument(root: string, path: string): string {
  return existsSync(path) && !leadsOut(root, path) ? readText(path) : "";
}
