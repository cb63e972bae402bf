import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** `LONGRUN_HOME`. It has a file of its own, since most calls of a hook need nothing else of the store. */
export function homeOf(env: NodeJS.ProcessEnv): string {
  const home = resolve(env.LONGRUN_HOME || join(env.HOME || homedir(), ".longrun"));
  return existsSync(home) ? realpathSync(home) : home;
}
