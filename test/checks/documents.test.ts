import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checklistProblems } from "../../src/checks/documents/checklist.js";
import { sourcesIn } from "../../src/checks/documents/sources.js";
import { testProject } from "../support/test-project.js";

test("a document is read through a link only if that stays in the workspace", async () => {
  const text = "- [ ] Visit https://private.test\n";
  const { root } = testProject({ "own.md": text, "../private.md": text }, { git: false });
  symlinkSync("own.md", join(root, "in.md"));
  symlinkSync("../private.md", join(root, "out.md"));

  expect(sourcesIn(root, [join(root, "in.md")])).toMatchObject([{ url: "https://private.test" }]);
  expect(sourcesIn(root, [join(root, "out.md")])).toEqual([]);
  expect(await checklistProblems(root, "in.md")).toEqual([expect.stringContaining("private.test")]);
  expect(await checklistProblems(root, "out.md")).toEqual([expect.stringContaining("leads out of the workspace")]);
});
