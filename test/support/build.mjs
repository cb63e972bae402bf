import { execFileSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
const pathsIn = (folder) => [folder, ...readdirSync(folder, { recursive: true }).map((name) => join(folder, name))];

/** The tests run the built command. The build writes the schemas last, so their age is its age. */
export default function setup() {
  const builtAt = Math.min(changedAt("schemas/receipt.json"), changedAt("dist/THIRD-PARTY-NOTICES.txt"));
  const inputs = [...pathsIn("src"), ...pathsIn("scripts"), ...pathsIn("plugin"), "package.json", "package-lock.json"];
  if (inputs.every((path) => changedAt(path) < builtAt)) return;
  execFileSync(process.execPath, ["scripts/build.mjs", "--no-types"], { stdio: "inherit" });
}
