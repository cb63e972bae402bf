import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { LONGRUN } from "../support/project.mjs";
import { testProject } from "../support/test-project.js";

test("the manual's twelve tasks go through as written", async () => {
  const example = readFileSync("docs/by-hand.md", "utf8").split("## A worked example")[1];
  const blocks = (kind) =>
    [...example.matchAll(new RegExp(`\`\`\`${kind}\n(.*?)\`\`\``, "gs"))].map(([, text]) => text);
  const project = testProject({}, { git: false });
  const script = [`longrun() { "${process.execPath}" "${LONGRUN}" "$@"; }`, ...blocks("sh")].join("\n");
  const output = execFileSync("sh", ["-ec", script], { cwd: project.root, env: project.env, encoding: "utf8" });

  for (const line of blocks("text").join("").trim().split("\n")) expect(output).toContain(line);
  const { tasks, usage } = await project.status("site");
  expect(tasks.map((task) => task.evidence)).toEqual(Array(12).fill("verified"));
  expect(usage.sessions).toBe(9);
  expect(project.read("tags.md")).toBe("# tags\n");
  expect(project.git("log", "--format=%s")).toBe("Write the site\nStart");
  expect(project.git("ls-files").split("\n")).toHaveLength(12);
  expect(project.git("status", "--porcelain")).toBe("");
}, 120_000);
