import { withChecker } from "../engine/checking.js";
import type { Run } from "../store/run.js";
import type { Reading } from "./command.js";

export function withScratch<T>(
  run: Run,
  work: (inScratch: (tree: string, command: string) => Promise<Reading>) => Promise<T>,
): Promise<T> {
  return withChecker(run, (checker) => work((tree, command) => checker.inCopy(tree, command)));
}
