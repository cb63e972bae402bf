import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";

const MIGHT_BE_BLANK_BYTES = 4_096;

export function deliverableProblems(dir: string, name: string): string[] {
  const path = resolve(dir, name);
  if (!statSync(path, { throwIfNoEntry: false })) return ["it does not exist"];
  return hasContent(path) ? [] : ["it is empty"];
}

function hasContent(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isDirectory()) return readdirSync(path).some((name) => hasContent(join(path, name)));
  if (!stats?.isFile()) return false;
  return stats.size > MIGHT_BE_BLANK_BYTES || readFileSync(path, "utf8").trim() !== "";
}
