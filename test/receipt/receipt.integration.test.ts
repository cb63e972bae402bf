import { createHash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CALCULATOR, CREATE_FILE, fileTasks, testProject } from "../support/test-project.js";

const FIX = "sed -i.bak 's/a - b/a + b/' calc.js; rm calc.js.bak";

/** What a reviewer has: a clone with the work committed and no run folder, and the receipt. */
function review(project) {
  const [clone, file] = [join(project.outside, "clone"), join(project.outside, "receipt.json")];
  const receipt = JSON.parse(readFileSync(join(project.runDir(), "receipt.json"), "utf8"));
  project.git("add", "--all");
  project.git("commit", "--allow-empty", "--message", "The work");
  project.git("clone", ".", clone);
  const repeat = (text = JSON.stringify(receipt), flags = ["--yes"]) => {
    writeFileSync(file, text);
    return project.start(["verify", "--receipt", file, ...flags], { cwd: clone }).done;
  };
  return { clone, receipt, repeat };
}

function withFreshDigest({ digest: _, ...body }) {
  return JSON.stringify({
    ...body,
    digest: `sha256:${createHash("sha256").update(JSON.stringify(body)).digest("hex")}`,
  });
}

test("a reviewer repeats red to green in a clone, which stays as it was", async () => {
  const project = testProject(CALCULATOR);
  const start = project.git("rev-parse", "HEAD");
  await project.run("Fix add", "--no-plan", "--agent", project.agent(FIX));
  const { clone, receipt, repeat } = review(project);
  expect(receipt).toMatchObject({
    tree: project.git("rev-parse", "HEAD^{tree}"),
    start: { commit: start },
    forced: false,
    yardstick: { files: ["package.json", "test/calc.test.js"], edited: [] },
    checks: [{ name: "npm test", before: { passed: false }, after: { passed: true } }],
  });

  const asSavedOnWindows = `\uFEFF${JSON.stringify(receipt, null, "\t").replaceAll("\n", "\r\n")}`;
  const { code, stdout } = await repeat(asSavedOnWindows);
  expect([code, stdout]).toEqual([0, expect.stringMatching(/holds.*the one named.*fail → pass {2}npm test/s)]);
  expect(project.git("-C", clone, "status", "--short", "--ignored")).toBe("");
  expect(project.git("-C", clone, "worktree", "list").split("\n")).toHaveLength(1);

  writeFileSync(join(clone, "calc.js"), CALCULATOR["calc.js"]);
  writeFileSync(join(clone, "test/calc.test.js"), CALCULATOR["test/calc.test.js"].replace("3), 5", "3), -1"));
  const bent = await repeat();
  expect([bent.code, bent.stdout]).toEqual([1, expect.stringMatching(/not the one.*calc\.js, test\/calc\.test\.js/s)]);
});

test("nothing runs without consent, and a changed or false receipt is refused", async () => {
  const project = testProject({ "tasks.json": fileTasks("a") });
  const check = 'touch "$MARK" || true';
  await project.run("--tasks", "tasks.json", "--check", check, "--agent", project.agent(CREATE_FILE));
  const { receipt, repeat } = review(project);
  project.env.MARK = join(project.outside, "mark");

  const unasked = await repeat(undefined, []);
  expect([unasked.code, existsSync(project.env.MARK)]).toEqual([2, false]);
  expect(unasked.stderr).toMatch(/test -s a\.txt.*--yes/s);

  const edited = {
    ...receipt,
    checks: receipt.checks.map((one) => ({ ...one, before: { passed: false, failed: [] } })),
  };
  expect(await repeat(JSON.stringify(edited))).toMatchObject({ code: 2, stderr: expect.stringContaining("changed") });
  expect(await repeat("{")).toMatchObject({ code: 2, stderr: expect.stringContaining("cannot be read as a receipt") });
  const forged = await repeat(withFreshDigest(edited));
  expect([forged.code, forged.stdout]).toEqual([1, expect.stringContaining("failed before the run; here it passes")]);
  expect(existsSync(project.env.MARK)).toBe(true);
});

test("a forced run's receipt says so, and never exits 0", async () => {
  const project = testProject(CALCULATOR);
  await project.run("Fix add", "--no-plan", "--max-retries", "0", "--agent", project.agent("true"));
  await project.longrun("finalize", "--status", "complete", "--force-complete");
  const { receipt, repeat } = review(project);
  expect([receipt.forced, receipt.checks[0].after.passed]).toEqual([true, false]);
  expect(await repeat()).toMatchObject({ code: 5, stdout: expect.stringContaining("forced") });
});

test("the receipt carries files that were uncommitted at the start", async () => {
  const project = testProject({ ...CALCULATOR, "calc.js": "" });
  project.write({ "calc.js": CALCULATOR["calc.js"] });
  await project.run("Fix add", "--no-plan", "--agent", project.agent(FIX));
  const { code, stdout } = await review(project).repeat();
  expect([code, stdout]).toEqual([0, expect.stringContaining("Uncommitted when the run began: calc.js")]);
});

test("a deliverable that git ignores is named as not repeated, and does not fail the receipt", async () => {
  const project = testProject({ ".gitignore": "out\n" });
  const agent = project.agent("mkdir out; echo 1 > out/app; echo 1 > a.txt");
  await project.run("Build", "--no-plan", "--check", "test -f a.txt", "--deliverable", "out/app", "--agent", agent);
  const { code, stdout } = await review(project).repeat();
  expect([code, stdout]).toEqual([0, expect.stringContaining("`out/app` is outside the code, and was not repeated")]);
});
