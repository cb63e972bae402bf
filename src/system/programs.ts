import { resolve } from "node:path";
import which from "which";

/** The full path of a program, given as a path or by its name on the `PATH` of this environment. */
export function findProgram(name: string, env: NodeJS.ProcessEnv): string | undefined {
  if (!env.PATH && !name.includes("/")) return undefined;
  const found = which.sync(name, { path: env.PATH, nothrow: true });
  return found ? resolve(found) : undefined;
}
