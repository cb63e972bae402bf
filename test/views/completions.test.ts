import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import which from "which";
import { LONGRUN } from "../support/project.mjs";
import { testProject } from "../support/test-project.js";

const offers = async (project, ...words) => (await project.longrun("complete", "--", ...words)).stdout;

test("commands, subcommands, flags and choices are offered", async () => {
  const project = testProject({}, { git: false });
  expect(await offers(project, "res")).toMatch(/^resume\t/);
  expect(await offers(project, "task", "dr")).toMatch(/^drop\t/);
  expect(await offers(project, "run", "--max-r")).toContain("--max-retries");
  expect(await offers(project, "finalize", "--status", "b")).toMatch(/^blocked/);
  expect(await project.longrun("complete", "the", "job")).toMatchObject({ code: 2, stdout: "" });
});

test.skipIf(!which.sync("fish", { nothrow: true }) && !process.env.CI)("a real shell takes the script", () => {
  const { env } = testProject({}, { git: false });
  symlinkSync(LONGRUN, join(env.PATH.split(":")[0], "longrun"));
  const script = "longrun complete fish | source; complete --do-complete 'longrun rec'";
  expect(execFileSync(which.sync("fish"), ["-c", script], { env, encoding: "utf8" })).toMatch(/^reconcile\t/);
});
