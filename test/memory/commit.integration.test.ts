import { chmodSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CREATE_FILE, fileTasks, testProject } from "../support/test-project.js";

function hook(project, script) {
  project.write({ ".git/hooks/pre-commit": `#!/bin/sh\n${script}\n` });
  chmodSync(join(project.root, ".git/hooks/pre-commit"), 0o755);
}

test("each task is one commit, through the user's hooks and without the user's edits", async () => {
  const project = testProject({ "tasks.json": fileTasks("a", "b"), shared: "one\n", staged: "one\n", mixed: "one\n" });
  project.write({ shared: "one\nmine\n", staged: "one\nmine\n", mixed: "mine\n", untracked: "mine\n" });
  project.git("add", "staged");
  hook(project, 'if git diff --cached | grep -q TODO; then echo "no TODO, please"; exit 1; fi');
  const agent = project.agent(`case $LONGRUN_TASK_ID$LONGRUN_ATTEMPT in
    a1) echo work >> shared; echo work >> staged; echo work > mixed ;;
    a2) echo TODO > a.txt ;;
    *) ${CREATE_FILE} ;;
  esac`);
  expect((await project.run("--tasks", "tasks.json", "--commit", "--agent", agent)).code).toBe(0);

  expect(project.brief("a", 3)).toMatch(/a commit hook refused it.*no TODO, please/s);
  expect(project.git("log", "--format=%an %s")).toBe("Test Create b.txt\nTest Create a.txt\nTest Start");
  expect(project.git("log", "--patch")).not.toContain("mine");
  expect(project.git("show", "HEAD:shared")).toBe("one\nwork");
  expect(project.git("status", "--porcelain")).toBe("M mixed\n M shared\nM  staged\n?? untracked");
  expect(project.read("shared")).toBe("one\nmine\nwork\n");
  const { tasks, remarks } = project.state();
  expect(tasks[1].commit).toBe(project.git("rev-parse", "HEAD"));
  expect(remarks).toMatchObject([{ message: expect.stringMatching(/Not committed.*: mixed$/) }]);
});

test("an agent's own commit, a hook that formats, and a stale lock do no harm", async () => {
  const project = testProject({ "tasks.json": fileTasks("a", "b"), "a.txt": "" });
  await project.longrun("init", "Build", "--tasks", "tasks.json", "--commit");
  project.write({ "a.txt": "half\n" });
  project.git("commit", "--all", "--message", "Half");
  project.write({ "a.txt": "whole\n", ".git/index.lock": "" });
  expect(await project.longrun("task", "done", "a")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("index.lock"),
  });
  rmSync(join(project.root, ".git/index.lock"));
  hook(project, "echo formatted >> a.txt; git add a.txt");
  expect((await project.longrun("task", "done", "a")).code).toBe(0);
  expect(project.git("show", "HEAD:a.txt")).toBe("whole\nformatted");
  expect(project.git("status", "--porcelain")).toBe("");
  expect((await project.longrun("diff", "b", "--json")).json().files).toEqual([]);
});

test("squash keeps the tree, and refuses commits that are mixed with others or pushed", async () => {
  const project = testProject({ "tasks.json": fileTasks("a", "b") }, { git: false });
  const start = () => project.run("--tasks", "tasks.json", "--commit", "--agent", project.agent(CREATE_FILE));
  expect((await start()).stderr).toContain("need a git repository");
  project.git("init", "--quiet");
  expect((await start()).code).toBe(0);
  const [tip, tree] = [project.git("rev-parse", "HEAD"), project.git("rev-parse", "HEAD^{tree}")];
  const squash = () => project.longrun("squash", "-m", "Both");

  project.git("commit", "--allow-empty", "--message", "Mine");
  expect(await squash()).toMatchObject({ code: 2, stderr: expect.stringMatching(/mixed with others.*Mine/) });
  project.git("reset", "--quiet", tip);
  project.git("init", "--quiet", "--bare", "../remote.git");
  project.git("remote", "add", "origin", "../remote.git");
  project.git("push", "--quiet", "origin", "HEAD~:refs/heads/main");
  expect(await squash()).toMatchObject({ code: 2, stderr: expect.stringContaining("pushed (origin/main)") });
  project.git("remote", "remove", "origin");

  expect((await squash()).code).toBe(0);
  expect(project.git("log", "--format=%s %T")).toBe(`Both ${tree}`);
  expect(project.state().tasks.map(({ commit }) => commit)).toEqual(Array(2).fill(project.git("rev-parse", "HEAD")));
});

test("a rewind and its undoing commit only the tasks' files, and a task keeps its squashed commit", async () => {
  const project = testProject({ "tasks.json": fileTasks("a", "b"), "mine.txt": "" });
  const terms = ["--commit", "--mode=checkpoint-and-stop", "--agent", project.agent(CREATE_FILE)];
  await project.run("--tasks=tasks.json", ...terms);
  project.write({ "mine.txt": "not for a commit\n" });
  await project.longrun("resume", "--foreground", "--mode=complete-and-exit");
  const { commit } = (await project.longrun("squash", "-m", "Both", "--json")).json();
  const { saved } = (await project.longrun("rewind", "a", "--json")).json();
  expect(project.state().tasks[0].commit).toBe(commit);
  await project.longrun("rewind", saved.id);
  expect([project.git("diff", commit, "HEAD"), project.git("status", "--porcelain")]).toEqual(["", "M mine.txt"]);
});

test("after a reset, a rewind commits the work that it brings back", async () => {
  const project = testProject({ "tasks.json": fileTasks("a", "b") });
  await project.run("--tasks=tasks.json", "--commit", "--agent", project.agent(CREATE_FILE));
  project.git("reset", "--hard", "HEAD~2");
  await project.longrun("rewind", "a");
  expect([project.git("show", "HEAD:a.txt"), project.git("status", "--porcelain")]).toEqual(["a", ""]);
});

test("a signing prompt that nobody answers pauses the run and costs no retry, while a hook that hangs is the worker's", async () => {
  const project = testProject({ "tasks.json": fileTasks("a") });
  const signer = join(project.outside, "signer");
  writeFileSync(signer, "#!/bin/sh\nexec tail -f /dev/null\n", { mode: 0o755 });
  project.git("config", "commit.gpgSign", "true");
  project.git("config", "gpg.program", signer);
  hook(project, "git status; if grep -q hang a.txt; then exec tail -f /dev/null; fi");
  const agent = project.agent("case $LONGRUN_ATTEMPT in 1) echo hang ;; *) echo a ;; esac > a.txt");
  const paused = await project.run("--tasks", "tasks.json", "--agent", agent, "--commit", "--check-timeout", "3s");
  expect(paused.code).toBe(4);
  expect(project.state().reason.message).toContain(`for ${signer}, which is probably asking for the passphrase`);
  expect(project.events("task.refused").map(({ refusal }) => refusal.message)).toEqual([
    "a commit hook timed out after 3s",
  ]);

  project.git("config", "commit.gpgSign", "false");
  expect((await project.longrun("resume", "--foreground")).code).toBe(0);
  expect([project.state().tasks[0].attempts, project.git("show", "HEAD:a.txt")]).toEqual([2, "a"]);
});
