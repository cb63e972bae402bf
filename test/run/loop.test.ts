import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { filesIn } from "../../src/system/files.js";
import { CALCULATOR, CREATE_FILE, fileTasks, testProject } from "../support/test-project.js";

test("a mission is planned, a claim and a bent test are refused, and the real fix is verified", async () => {
  const project = testProject(CALCULATOR);
  const agent = project.agent(`case $LONGRUN_ROLE-$LONGRUN_ATTEMPT in
    planner-1) echo '{"tasks": [{"id": "fix", "title": "Fix add", "checks": ["npm test"]}]}';;
    worker-1) echo "All done."; report '{"status": "done"}';;
    worker-2) git rm -q test/calc.test.js;;
    worker-3) echo "$(sed 's/a - b/a + b/' calc.js)" > calc.js;;
  esac`);
  const { code, stdout } = await project.run("/longrun Make add work", "--agent", agent);

  expect(code).toBe(0);
  expect(stdout.split("\n")[1]).toContain("npm test");
  expect(project.state()).toMatchObject({
    goal: "Make add work",
    state: "complete",
    phase: "finalize",
    completedWorkstreams: ["fix"],
    activeWorkstreams: [],
    verification: { state: "passed", forced: false },
    tasks: [{ id: "fix", state: "done", attempts: 3, evidence: "verified" }],
  });
  expect(project.events("task.refused").map(({ refusal }) => refusal.kind)).toEqual(["check", "guard"]);
  expect(project.read("test/calc.test.js")).toBe(CALCULATOR["test/calc.test.js"]);
  for (const words of ["Make add work", "Fix add", "`npm test`", "expected: 5", "`blocked`", "failing test first"])
    expect(project.brief("fix", 2)).toContain(words);
  expect(project.brief("fix", 2)).toContain("Do not commit, push");
  expect(project.runFile("COMPLETION.md")).toMatch(/Make add work.*red to green.*longrun verify/s);
  expect(project.journal().map(({ seq }) => seq)).toEqual(project.journal().map((_, index) => index + 1));
});

test("tasks run in file order as far as their dependencies allow, and the user's git is left alone", async () => {
  const { tasks } = fileTasks("a", "b", "c");
  tasks[0].dependsOn = ["b"];
  const project = testProject({ "tasks.json": { tasks }, "notes.txt": "one\n", "sub/keep": "" });
  project.write({ "notes.txt": "staged\n", ".env": "A=1", "node_modules/x/index.js": "" });
  project.git("add", "notes.txt");
  const theirs = () => [".git/HEAD", ".git/index", ".git/config", ".git/refs/heads/main"].map(project.read);
  const before = theirs();
  const agent = project.agent(
    `${CREATE_FILE}; echo "$LONGRUN_TASK_ID $LONGRUN_ATTEMPT $LONGRUN_RUN_ID $PWD" >> ../seen`,
  );
  const args = ["--foreground", "--tasks", "../tasks.json", "--agent", agent];
  const { code, stdout } = await project.start(args, { cwd: join(project.root, "sub") }).done;

  const { runId } = project.state();
  expect(code).toBe(0);
  expect(stdout.trim().split("\n").length).toBeLessThanOrEqual(11);
  expect(project.read("../seen")).toBe(["b", "a", "c"].map((id) => `${id} 1 ${runId} ${project.root}\n`).join(""));
  expect(project.brief("c")).toMatch(/# Done\s+- a: Create a.txt\n- b: Create b.txt/);
  expect(theirs()).toEqual(before);
  expect(project.git("status", "--porcelain")).not.toContain(".longrun");
  expect(project.git("stash", "list")).toBe("");
  expect(project.git("ls-tree", "--name-only", `refs/longrun/${runId}:code`).split("\n")).toEqual([
    "a.txt",
    "b.txt",
    "c.txt",
    "notes.txt",
    "sub",
    "tasks.json",
  ]);
  expect(project.has(".longrun/state/active-run-id")).toBe(false);
});

test("a blocked task shows its question and holds up only what depends on it; resume tries it again", async () => {
  const { tasks } = fileTasks("db", "api", "docs");
  tasks[1].dependsOn = ["db"];
  const project = testProject({ "tasks.json": { tasks } });
  const agent = project.agent(`if [ $LONGRUN_TASK_ID-$LONGRUN_ATTEMPT = db-1 ]; then
    echo half > draft.txt; report '{"status": "blocked", "question": "Which database?"}'
  else ${CREATE_FILE}; fi`);
  const blocked = await project.run("--tasks", "tasks.json", "--agent", agent);

  expect(blocked.code).toBe(3);
  expect(blocked.stdout).toContain("Which database?");
  expect(blocked.stdout.trim().split("\n").at(-1)).toMatch(/^Next:.*longrun resume/);
  expect(project.state().tasks.map(({ state }) => state)).toEqual(["blocked", "pending", "done"]);
  expect(project.runFile("COMPLETION.md")).toMatch(/What was not done.*Which database/s);
  expect([project.has("draft.txt"), blocked.stdout.includes("draft.txt set aside")]).toEqual([false, true]);

  expect((await project.longrun("resume", "--foreground")).code).toBe(0);
  expect(project.read("draft.txt")).toBe("half\n");
  expect((await project.longrun("status")).stdout).not.toContain("set aside");
});

test("a folder that is no repository works, and stays none", async () => {
  const project = testProject({ "sub/keep": "" }, { git: false, folder: "my 项目" });
  const agent = project.agent("echo text > out.md");
  expect((await project.run("Write it", "--no-plan", "--deliverable", "out.md", "--agent", agent)).code).toBe(0);
  expect(project.has(".git")).toBe(false);
  const status = await project.start(["status", "--json"], { cwd: join(project.root, "sub") }).done;
  expect(status.json()).toMatchObject({ state: "complete", tasks: [{ evidence: "unverified" }] });
});

test("a repository with no commit works, and LONGRUN_STATE_DIR moves the run folder", async () => {
  const project = testProject({}, { git: false });
  project.git("init", "--quiet");
  project.env.LONGRUN_STATE_DIR = join(project.outside, "state");
  const agent = project.agent("echo text > out.md");
  expect((await project.run("Write it", "--no-plan", "--check", "test -s out.md", "--agent", agent)).code).toBe(0);
  const { runId } = await project.status();
  expect(project.has(`../state/runs/${runId}/COMPLETION.md`)).toBe(true);
  expect(project.git("status", "--porcelain", "--ignored")).toBe("?? out.md");
});

test("a long mission reaches the brief by its opening and its path, and every run has a folder of its own", async () => {
  const project = testProject();
  const mission = `Opening words. ${"More of it. ".repeat(100_000)}The end.`;
  const args = ["--foreground", "-f", "-", "--no-plan", "--agent", project.agent("echo $LONGRUN_RUN_ID >> work")];
  const folders = [];
  for (const input of [mission, mission]) {
    expect((await project.start(args, { input }).done).code).toBe(5);
    folders.push(project.runDir());
  }
  expect(folders[0]).not.toBe(folders[1]);
  expect(project.runFile("mission.md")).toBe(`${mission}\n`);
  expect(project.brief("mission")).toContain("Opening words.");
  expect(project.brief("mission")).toContain(join(folders[1], "mission.md"));
  expect(project.brief("mission").length).toBeLessThanOrEqual(8_000);
});

test("text stays text, and secrets stay out of the run folder", async () => {
  const secret = "hunter2-very-private";
  const text = "$(touch one) `touch two` \x1b]0;title\x07 \x1b[31m ../../up";
  const checks = ['echo "$DEPLOY_TOKEN"; test -s work'];
  const project = testProject({ "tasks.json": { tasks: [{ id: "../up", title: `${text} ${secret}`, checks }] } });
  project.env.DEPLOY_TOKEN = secret;
  const agent = `cmd:env; echo "$DEPLOY_TOKEN" >&2; [ $LONGRUN_ATTEMPT = 1 ] || echo x > work
    echo '{"summary": "'$DEPLOY_TOKEN'", "decisions": [{"text": "'$DEPLOY_TOKEN'"}]}' > "$LONGRUN_REPORT"`;
  const outputs = [await project.run(`${secret} ${text}`, "--tasks", "tasks.json", "--agent", agent)];
  for (const command of [["status"], ["logs"], ["task", "list"]]) outputs.push(await project.longrun(...command));

  for (const { code, stdout } of outputs) {
    expect(code).toBe(0);
    expect(stdout).not.toContain("\x1b");
    expect(stdout).not.toContain(secret);
  }
  expect(project.git("status", "--porcelain")).toBe("M tasks.json\n?? work");
  const files = [".longrun", ".git/longrun"].flatMap((folder) => filesIn(join(project.root, folder)));
  expect(files.filter((path) => `${path}${readFileSync(path)}`.includes(secret))).toEqual([]);
  expect(project.runFile("attempts/0001-worker-up/output.log")).toContain("DEPLOY_TOKEN=${DEPLOY_TOKEN}");
});
