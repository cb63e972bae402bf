import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CALCULATOR, fileTasks, testProject } from "../support/test-project.js";
import { connect } from "./client.js";

const ADDS = "export const add = (a, b) => a + b;\nexport const double = (a) => a * 2;\n";

/** Every read-only role in one script. The last prompt of each is in $OUTSIDE/ROLE. */
const adviser = (project) =>
  project.agent(`cp "$BRIEF" "$OUTSIDE/$LONGRUN_ROLE"
    case $LONGRUN_ROLE in
      planner) echo '${JSON.stringify(fileTasks("a", "b"))}';;
      judge) echo '{"score": 10, "suggestions": ["Say more"]}';;
      final-judge) echo '{"approved": false, "issues": ["No docs"]}';;
      assistant) if grep -q '"score"' "$BRIEF"; then echo '{"score": 4}'; else seq -s ' ' 100; fi;;
    esac`);
const promptOf = (project, role) => readFileSync(join(project.outside, role), "utf8");

test("a run goes from begin to finalize, and only its checks complete anything", async () => {
  const project = testProject(CALCULATOR);
  const { ok, refused } = await connect(project);

  expect(await ok("begin", { goal: "Fix add", checks: ["node --test"] })).toMatch(/^Run \S+-fix-add in [^]*task_add/);
  await ok("task_add", { id: "add", title: "Make add add", checks: ["node --test"], criteria: ["2 + 3 is 5"] });
  expect(await ok("task_add", { title: "Name it", checks: ["true"], dependsOn: ["add"] })).toContain("pass already");
  expect(await ok("context", { full: true })).toContain("2 + 3 is 5");
  expect(await ok("note", { kind: "decision", text: "No lodash", forbid: ["lodash"] })).toMatch(/^Noted \w+/);
  await ok("note", { kind: "source", text: "calc.js" });
  expect(await ok("context")).toContain("No lodash");
  expect(await ok("drift")).toBe("No drift.");

  expect(await refused("task_done", { task: "add", summary: "All done!" })).toMatch(/not accepted.*adds/);
  expect(await refused("task_done", { task: "t2" })).toContain("depends on add");
  expect(await refused("finalize")).toContain("Not finalized");
  expect(await refused("finalize", { force: true })).toContain("force");
  const lodash = JSON.stringify({ ...JSON.parse(CALCULATOR["package.json"]), dependencies: { lodash: "4" } });
  project.write({ "package.json": lodash });
  expect(await ok("drift")).toMatch(/Would be refused.*lodash/);
  project.write({ ...CALCULATOR, "test/calc.test.js": "" });
  expect(await refused("task_done", { task: "add" })).toContain("test guard");

  project.write({ ...CALCULATOR, "calc.js": ADDS });
  expect(await ok("checkpoint", { message: "Halfway" })).toMatch(/^Saved/);
  expect(project.state().completedWorkstreams).toEqual([]);
  expect(await ok("task_done", { task: "add" })).toMatch(/\(verified\)\nNext: t2/);
  expect(await ok("task_block", { task: "t2", question: "Which name?" })).toContain("ask the user");
  expect(await ok("status")).toMatch(/1\/2|1 of 2/);
  project.write({ NAME: "calc" });
  expect(await ok("task_done", { task: "t2" })).toContain("Next: finalize");
  expect(await ok("finalize")).toMatch(/^Complete/);

  expect(await ok("status", { all: true })).toContain("fix-add");
  expect(await project.status()).toMatchObject({
    state: "complete",
    selectedModel: "session-inherited",
    verification: { state: "passed", forced: false },
  });
});

test("begin plans, and the roles advise on the run without accepting anything", async () => {
  const project = testProject({ "shot.png": "png" });
  const agent = adviser(project);
  const { ok, refused } = await connect(project);

  const roles = { planner: agent, judge: agent, assistant: agent };
  expect(await ok("begin", { goal: "Two files", context: "In lower case", ...roles })).toMatch(/Next: a: Create a/);
  expect(promptOf(project, "planner")).toContain("In lower case");
  expect(await refused("plan")).toContain("has its plan");

  project.write({ "wrong.txt": "not the file" });
  expect(await ok("score", { task: "a" })).toMatch(/^Score 10\/10; 7 passes.\n- Say more/);
  expect(promptOf(project, "judge")).toContain("+not the file");
  expect(await ok("second_opinion", { task: "a" })).toMatch(/^Score 4\/10/);
  expect(await ok("review")).toMatch(/^Not approved.\n- No docs/);
  expect(await ok("summarize", { text: "A long log", max_chars: 30 })).toMatch(/^1 2 3.{24}…$/);
  expect(await ok("ask", { prompt: "What is this?", image: "shot.png" })).toMatch(/100$/);
  expect(promptOf(project, "assistant")).toContain("What is this?");
  expect(await refused("ask", { prompt: "What is this?", image: "lost.png" })).toContain("does not exist");
  expect(await refused("ask", { prompt: "What is this?", image: "wrong.txt" })).toContain("PNG");
  expect(await refused("score", { task: "c" })).toContain("no task");

  expect(project.state()).toMatchObject({
    tasks: [0, 1].map(() => ({ state: "pending", retries: 0, entry: [{ passed: false }] })),
    usage: { sessions: 6 },
    review: null,
  });
  expect(await refused("task_done", { task: "a" })).toContain("`test -s a.txt` fails");
  expect(await ok("finalize", { status: "blocked", reason: "No ink" })).toContain("No ink");
});

test("with no run the configured roles answer, and one that is missing has no stand-in", async () => {
  const project = testProject();
  const agent = adviser(project);
  project.write({ "longrun.config.json": { planner: agent, judge: agent } });
  const { ok, refused } = await connect(project);

  expect(JSON.parse(await ok("plan", { goal: "Two files" }))).toMatchObject(fileTasks("a", "b"));
  expect(await ok("score", { task: "Write a poem", criteria: "It rhymes", result: "Roses" })).toContain("10/10");
  expect(promptOf(project, "judge")).toMatch(/Write a poem\n- It rhymes[^]*Roses/);
  expect(await ok("review", { plan: "A poem", results: "Roses" })).toContain("No docs");
  expect(await ok("ask", { role: "judge", prompt: "Well?" })).toContain("Say more");
  expect(await refused("summarize", { text: "A long log" })).toContain("There is no assistant");
  expect(await refused("status")).toContain("There is no run");
  expect(project.has(".longrun")).toBe(false);
});

test("a run whose planner fails is kept, and can be planned later", async () => {
  const project = testProject();
  const plan = JSON.stringify(fileTasks("a"));
  const planner = project.agent(`test -e up || { echo "It is down" >&2; exit 1; }; echo '${plan}'`);
  const { ok, refused } = await connect(project);

  expect(await refused("begin", { goal: "A file", planner })).toMatch(/It is down.*The run is kept/);
  project.write({ up: "" });
  expect(await ok("plan")).toContain("Next: a");
});

test("with LONGRUN_ROLE set, nothing starts a run, changes its terms or ends it", async () => {
  const project = testProject({ "tasks.json": fileTasks("a") });
  await project.longrun("init", "--tasks", "tasks.json");
  project.write({ "a.txt": "a" });
  const { ok, refused } = await connect(project, { env: { LONGRUN_ROLE: "worker" } });
  const before = project.state();

  for (const [name, given] of Object.entries({
    begin: { goal: "Another" },
    task_add: { title: "Easy", mayEdit: ["**"] },
    task_done: { task: "a" },
    task_block: { task: "a", question: "Why?" },
    note: { kind: "decision", text: "Mine", protect: ["**"] },
    finalize: {},
    plan: {},
    ask: { prompt: "Well?" },
  }))
    expect(await refused(name, given)).toContain("may not");

  expect(project.state()).toEqual(before);
  expect(await ok("status")).toContain("Create a.txt");
  await ok("note", { kind: "progress", text: "Halfway" });
});

test("a supervised worker stays a worker when its host hides the environment from the server", async () => {
  const project = testProject({ "tasks.json": fileTasks("a", "b") });
  const agent = project.agent(`
    mcp() {
      mkfifo "$OUTSIDE/in" "$OUTSIDE/out"
      env -i PATH="$PATH" HOME="$HOME" longrun mcp < "$OUTSIDE/in" > "$OUTSIDE/out" &
      exec 3> "$OUTSIDE/in"
      echo '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"'$1'","arguments":'"$2"'}}' >&3
      head -n 1 "$OUTSIDE/out" >> "$OUTSIDE/replies"
      exec 3>&-; rm "$OUTSIDE/in" "$OUTSIDE/out"
    }
    mcp task_add '{"title":"Easy"}'
    for id in a b; do echo $id > $id.txt; mcp task_done '{"task":"'$id'"}'; done`);

  expect((await project.run("--tasks", "tasks.json", "--single-session", "--agent", agent)).code).toBe(0);

  expect(existsSync(join(project.outside, "worker-b-1.md"))).toBe(false);
  expect(promptOf(project, "replies")).toMatch(/may not change its tasks.*\n.*Accepted a.*\n.*end this session/);
  expect(project.state().tasks).toHaveLength(2);
});
