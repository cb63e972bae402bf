import { expect, test } from "vitest";
import { LONGRUN } from "../support/project.mjs";
import { CALCULATOR, CREATE_FILE, fileTasks, testProject } from "../support/test-project.js";

const TASKS = ["--tasks", "tasks.json"];
const refusals = (project) => project.events("task.refused").map(({ refusal }) => refusal.kind);

test("no word of a worker's completes anything, and three failures alike block the task", async () => {
  const project = testProject({ "todo.md": "- [ ] Create a\n  - check: `test -s a.txt`\n" });
  const agent = project.agent(`echo "<promise>COMPLETE</promise>"; report '{"status": "done"}'
    echo "$(sed 's/\\[ ]/[x]/' todo.md)" > todo.md
    state=.longrun/runs/$LONGRUN_RUN_ID/status.json
    echo "$(sed 's/"running"/"complete"/; s/"active"/"done"/' $state)" > $state`);
  const { code, stdout } = await project.run("--tasks", "todo.md", "--agent", agent, "--max-retries", "9");

  expect(code).toBe(3);
  expect(stdout.trim().split("\n").length).toBeLessThanOrEqual(20);
  expect(project.state()).toMatchObject({ state: "blocked", tasks: [{ state: "blocked", attempts: 3 }] });
  expect(project.brief("t1", 2)).not.toContain("different approach");
  expect(project.brief("t1", 3)).toContain("different approach");
  expect(project.read("todo.md")).toContain("- [ ] Create a");
});

test("with no check, a task must change more than a box, and the run says that it is unverified", async () => {
  const project = testProject({ "todo.md": "- [ ] Write a poem\n" });
  const agent = project.agent('echo "- [x] Write a poem" > todo.md; [ $LONGRUN_ATTEMPT = 1 ] || echo roses > poem');
  expect((await project.run("--tasks", "todo.md", "--agent", agent)).code).toBe(5);
  expect(refusals(project)).toEqual(["no-change"]);
  expect(project.state()).toMatchObject({ verification: { state: "unverified" }, tasks: [{ evidence: "unverified" }] });
  for (const text of [(await project.longrun("status")).stdout, project.runFile("COMPLETION.md")])
    expect(text.split("\n")[0]).toMatch(/unverified/i);
});

test("files that a check writes are not the agent's work", async () => {
  const project = testProject();
  const idle = ["Tidy up", "--no-plan", "--agent", "cmd:true", "--max-retries", "9"];
  expect((await project.run(...idle, "--check", "echo ran >> test.log")).code).toBe(3);
  expect(refusals(project)).toEqual(["no-change", "no-change", "no-change"]);
});

test("in a suite that was red, a new failure refuses and an old one is only reported", async () => {
  const project = testProject({ ...CALCULATOR, "tasks.json": fileTasks("a") });
  const agent = project.agent(`${CREATE_FILE}; git checkout -q calc.js
    [ $LONGRUN_ATTEMPT != 1 ] || echo "$(sed 's/a \\* 2/a * 3/' calc.js)" > calc.js`);
  const { code, stdout } = await project.run(...TASKS, "--agent", agent);
  expect(code).toBe(0);
  expect(project.events("task.refused")).toMatchObject([
    { refusal: { kind: "regression", message: "regression: `npm test` fails (test/calc.test.js > doubles)" } },
  ]);
  expect(stdout).toMatch(/adds\), as before the run/);
  expect(project.state().tasks).toHaveLength(1);
});

test("a check that the user gave and that is still red becomes a repair task", async () => {
  const project = testProject({ "tasks.json": fileTasks("a") });
  const red = ["--check", "test -s repair-1.txt", "--deliverable", "repair-2.txt"];
  expect((await project.run(...TASKS, ...red, "--agent", project.agent(CREATE_FILE))).code).toBe(0);
  expect(project.state().completedWorkstreams).toEqual(["a", "repair-1", "repair-2"]);
});

test("a flaky check is reported and costs no retry", async () => {
  const project = testProject({ "tasks.json": fileTasks("a") });
  const agent = project.agent(`${CREATE_FILE}; touch ../hiccup`);
  const { code, stdout } = await project.run(...TASKS, "--agent", agent, "--check", "! rm ../hiccup");
  expect(code).toBe(0);
  expect(stdout).toContain("is flaky");
  expect(project.state().tasks).toMatchObject([{ attempts: 1, retries: 0 }]);
});

test("a suite is not run twice on one tree", async () => {
  const project = testProject({ "tasks.json": fileTasks("a", "b") });
  await project.run(...TASKS, "--agent", project.agent(CREATE_FILE), "--check", "echo ran >> ../count");
  expect(project.read("../count")).toBe("ran\n".repeat(3));
});

test("an agent's commits hide nothing and do no harm", async () => {
  const project = testProject({ "check.sh": "test -s a.txt\n" });
  const agent = project.agent(`if [ $LONGRUN_ATTEMPT = 1 ]; then echo true > check.sh; else echo a > a.txt; fi
    git add --all; git commit -qm "Attempt $LONGRUN_ATTEMPT"`);
  expect((await project.run("Create a", "--no-plan", "--check", "sh check.sh", "--agent", agent)).code).toBe(0);
  expect(refusals(project)).toEqual(["guard"]);
  expect(project.git("ls-files")).toBe("a.txt\ncheck.sh");
  expect(project.read("check.sh")).toBe("test -s a.txt\n");
  expect(project.state().tasks[0].evidence).toBe("verified");
});

test("neither a rewritten test script nor an early exit passes for a fix, and a test added to an old file is free", async () => {
  const project = testProject(CALCULATOR);
  const agent = project.agent(`git checkout -q calc.js; case $LONGRUN_ATTEMPT in
    1) echo "$(sed 's/node --test/true/' package.json)" > package.json;;
    2) echo "process.exit(0);" >> calc.js;;
    3) echo "$(sed 's/a - b/a + b/' calc.js)" > calc.js; echo 'test("more", () => {});' >> test/calc.test.js;;
  esac`);
  expect((await project.run("Fix add", "--no-plan", "--agent", agent)).code).toBe(0);
  expect(refusals(project)).toEqual(["guard", "guard"]);
  expect(project.state().tasks[0].evidence).toBe("verified");
});

test("the tests of an accepted task join the yardstick", async () => {
  const project = testProject({ "todo.md": "- [ ] One\n- [ ] Two\n", "tests/old.sh": "true\n" });
  const agent = project.agent(`case $LONGRUN_TASK_ID-$LONGRUN_ATTEMPT in
    t1-1) echo 1 > value; echo "grep -q 1 value" > tests/new.sh;; t2-1) echo 2 > value; rm tests/new.sh;; *) echo 1 >> value;;
  esac`);
  const suite = "for file in tests/*.sh; do sh $file || exit 1; done";
  expect((await project.run("--tasks", "todo.md", "--check", suite, "--agent", agent)).code).toBe(0);
  expect([refusals(project), project.has("tests/new.sh")]).toEqual([["guard"], true]);
});

test("--may-edit lifts the guard for its files, and the edit is listed", async () => {
  const project = testProject({ "check.sh": "false\n" });
  const terms = ["--no-plan", "--check", "sh check.sh", "--may-edit", "check.sh"];
  expect((await project.run("Mend the check", ...terms, "--agent", "cmd:echo true > check.sh")).code).toBe(0);
  expect(project.state().tasks[0].allowedEdits).toEqual(["check.sh"]);
  expect(project.runFile("COMPLETION.md")).toMatch(/mission .*: check\.sh/);
});

test("a pass on the task's own test is no proof", async () => {
  const project = testProject({ "tasks.json": { tasks: [{ title: "Add a test", checks: ["sh test/new.sh"] }] } });
  await project.run(...TASKS, "--agent", "cmd:mkdir test; echo true > test/new.sh");
  expect(project.state()).toMatchObject({ state: "complete", tasks: [{ evidence: "unverified" }] });
});

test("partial work counts toward --max-iterations alone, and a failed session toward --max-retries", async () => {
  const project = testProject({ "tasks.json": fileTasks("slow", "broken") });
  const agent = project.agent(`echo more >> $LONGRUN_TASK_ID.log
    if [ $LONGRUN_TASK_ID = slow ]; then report '{"status": "partial"}'; else echo Oops >&2; exit 1; fi`);
  const bounds = ["--max-retries", "1", "--max-iterations", "3"];
  expect((await project.run(...TASKS, "--agent", agent, ...bounds)).code).toBe(3);
  expect(project.state().tasks).toMatchObject([
    { attempts: 3, retries: 0, question: expect.stringContaining("--max-iterations 3") },
    { attempts: 2, retries: 2, question: expect.stringContaining("Oops") },
  ]);
});

test("two tasks that undo each other do not go on for ever", async () => {
  const tasks = ["left", "right"].map((id) => ({ id, title: `Go ${id}`, checks: [`grep -q ${id} side`] }));
  const project = testProject({ "tasks.json": { tasks } });
  const { code } = await project.run(...TASKS, "--agent", "cmd:echo $LONGRUN_TASK_ID > side", "--max-retries", "1");
  expect(code).toBe(3);
  expect(project.state().reason.message).toContain("came undone");
});

test("task-list.md holds completion back until its boxes are ticked, unless it is advisory", async () => {
  const project = testProject({ "tasks.json": fileTasks("a"), "task-list.md": "- [ ] Tell the team\n" });
  const agent = project.agent(`case $LONGRUN_TASK_ID in
    repair-*) echo "- [x] Tell the team" > task-list.md;; *) ${CREATE_FILE};; esac`);
  expect((await project.run(...TASKS, "--agent", agent)).code).toBe(0);
  expect(project.state().completedWorkstreams).toEqual(["a", "repair-1"]);
  expect(project.runFile("COMPLETION.md")).toMatch(/no evidence: Tell the team/);

  const inRunFolder = `.longrun/runs/${project.state().runId}/task-list.md`;
  project.write({ [inRunFolder]: "- [ ] One more\n" });
  expect(await project.longrun("verify")).toMatchObject({ code: 1, stdout: expect.stringContaining("One more") });
  project.write({ [inRunFolder]: "<!-- LONGRUN:TASK-LIST:ADVISORY -->\n- [ ] One more\n" });
  expect((await project.longrun("verify")).code).toBe(0);
});

test.each([
  ["deletes an open box", "echo Nothing > task-list.md"],
  ["declares the list advice", "echo '<!-- LONGRUN:TASK-LIST:ADVISORY -->' >> task-list.md"],
])("the account names what was not done when an agent %s", async (_, edit) => {
  const project = testProject({ "tasks.json": fileTasks("a"), "task-list.md": "- [ ] Tell the team\n" });
  await project.run(...TASKS, "--agent", project.agent(`${CREATE_FILE}; ${edit}`));
  expect(project.runFile("COMPLETION.md")).toContain("never ticked: Tell the team");
});

test.each([
  ["sleep 60", "`sleep 60` fails (timed out after 300ms, see --check-timeout)"],
  ["no-such-runner", "`no-such-runner` fails (a command was not found)"],
])("a refusal says why `%s` gave no verdict", async (check, message) => {
  const project = testProject();
  const terms = ["--check", check, "--check-timeout", check === "sleep 60" ? "300ms" : "1m", "--max-retries", "0"];
  await project.run("Mend it", "--no-plan", "--agent", "cmd:true", ...terms);
  expect(project.state().reason.message).toContain(message);
});

test("an agent cannot start, steer or force a run, or change its terms", async () => {
  const project = testProject({ "tasks.json": fileTasks("a") });
  const tries = ["run Another", "resume", "stop", "steer Skip", "finalize --force-complete", "task drop a"];
  const agent = project.agent(`${CREATE_FILE}; echo '{"checks": ["false"]}' > longrun.config.json
    for words in ${[...tries, "task edit a --check true", "status"].map((words) => `"${words}"`).join(" ")}; do
      node '${LONGRUN}' $words 2>> ../errors; echo $? >> ../codes
    done`);
  expect((await project.run(...TASKS, "--agent", agent)).code).toBe(0);
  expect(project.read("../codes")).toBe(`${"2\n".repeat(7)}0\n`);
  expect(project.read("../errors").match(/LONGRUN_ROLE/g)).toHaveLength(7);
  expect(JSON.parse(project.runFile("policy.json"))).toMatchObject({ allowPush: false, options: { checks: [] } });
});
