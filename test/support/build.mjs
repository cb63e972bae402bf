import { execFileSync } from "node:child_process";

/** The tests run the built command. */
export default function setup() {
  execFileSync(process.execPath, ["scripts/build.mjs", "--no-types"], { stdio: "inherit" });
}
