import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startScriptedModel } from "../support/scripted-model.mjs";
import { CREATE_FILE, fileTasks, testProject } from "../support/test-project.js";
import { APPROVE, inRunFolder, judgeOf, rolesOf } from "./team.js";

const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const run = (project, worker, ...more) => project.run("--tasks=tasks.json", "--agent", project.agent(worker), ...more);

test("it summarises what is too large, and its disagreement goes to the judge and into the report", async () => {
  const check = "test -s a.txt || { seq -f 'Error %0150g' 20; exit 1; }";
  const project = testProject({ "tasks.json": { tasks: [{ id: "a", title: "Count", checks: [check] }] } });
  const assistant = project.agent(`case "$(head -1 "$BRIEF")" in
    *"next brief"*) echo Twenty errors alike.;; *"for the judge"*) echo Only numbers.;; *"final report"*) echo All went well.;;
    *) echo '{"score": 3, "suggestions": ["Doubt '$LONGRUN_ATTEMPT'"]}';; esac`);
  const judge = judgeOf(project, `grep -q "Doubt 2" "$BRIEF" && echo '{"score": 4}' || echo '{"score": 8}'`);
  const worker = "[ $LONGRUN_ATTEMPT = 1 ] && echo > other.txt || seq $LONGRUN_ATTEMPT 30000 > a.txt";
  const { code, stdout } = await run(project, worker, "--judge", judge, "--assistant", assistant);
  expect(code, stdout).toBe(0);
  expect(project.brief("a", 2)).toContain("Twenty errors alike.");
  expect(project.brief("a", 3, "judge")).toMatch(/Only numbers.*disagrees.*Doubt 3/s);
  expect(project.brief("a", 3, "judge").length).toBeLessThan(40_000);
  const report = inRunFolder(project, "COMPLETION.md");
  expect(report).toMatch(/#.*model.*\n+> All went well/i);
  for (const doubt of ["Doubt 2", "Doubt 3"]) expect(report).toContain(doubt);
});

test("when it fails the run goes on and says so", async () => {
  const project = testProject({ "tasks.json": fileTasks("a") });
  const roles = ["--judge", judgeOf(project, `echo '{"score": 8}'`), "--assistant", project.agent("exit 1")];
  const { code, stdout } = await run(project, CREATE_FILE, ...roles);
  expect([code, stdout]).toEqual([0, expect.stringContaining("The assistant failed")]);
  expect(inRunFolder(project, "COMPLETION.md")).toMatch(/without a second opinion.*without a summary/s);
});

test("a picture that is missing, too large or wrong fails by name, and a good one waits for an assistant", async () => {
  const task = { ...fileTasks("a").tasks[0], criteria: ["A green button"], images: ["shots/首页.png"] };
  const project = testProject({ "tasks.json": { tasks: [task] } });
  const worker = `${CREATE_FILE}; mkdir -p shots; case $LONGRUN_ATTEMPT in
    1) ;; 2) head -c 11000000 /dev/zero > shots/首页.png;; *) echo ${PNG} | base64 -d > shots/首页.png;; esac`;
  expect((await run(project, worker)).code).toBe(4);
  expect(project.brief("a", 2)).toContain("shots/首页.png does not exist");
  expect(project.brief("a", 3)).toContain("shots/首页.png is too large");
  expect(project.state().reason.message).toContain("longrun resume --assistant");
  expect((await project.longrun("resume", "--foreground", "--assistant", project.agent("exit 1"))).code).toBe(4);
  expect(rolesOf(project)).toBe("worker worker worker assistant");

  const model = await startScriptedModel(['{"approved": false, "issues": ["It is red"]}', '{"approved": true}']);
  onTestFinished(model.close);
  Object.assign(project.env, {
    ORCHESTRATE_KIMI_API_KEY: "scripted-key",
    ORCHESTRATE_KIMI_BASE_URL: `${model.url}/v1`,
  });
  expect((await project.longrun("resume", "--foreground", "--assistant=openai:kimi-k2")).code).toBe(0);
  expect(project.brief("a", 4)).toContain("It is red");
  expect(model.requests[0].prompt).toContain("A green button");
  expect(JSON.stringify(model.requests[0].body)).toContain(`data:image/png;base64,${PNG}`);
});

test("with several jobs, the assistant is shown the merged picture", async () => {
  const project = testProject({ "tasks.json": { tasks: [{ id: "a", title: "Draw", images: ["a.png"] }] } });
  const assistant = project.agent(`test -s "$LONGRUN_IMAGES" && echo "$LONGRUN_IMAGES" > "$OUTSIDE/seen"; ${APPROVE}`);
  await run(project, `echo ${PNG} | base64 -d > a.png`, "--jobs=2", "--assistant", assistant);
  expect(project.state().tasks[0].state).toBe("done");
  expect(project.read("../seen").trim()).toBe(join(project.root, "a.png"));
});
