import { expect, test } from "vitest";
import { CREATE_FILE, fileTasks, testProject } from "../support/test-project.js";

const PLAN = JSON.stringify(fileTasks("a"));

test("an unusable plan goes back with the reason", async () => {
  const project = testProject();
  const planner = project.agent(`case $LONGRUN_ATTEMPT in
    1) echo "I would start with the tests.";;
    2) echo '{"tasks": [{"id": "a", "title": "A", "dependsOn": ["b"]}, {"id": "b", "title": "B", "dependsOn": ["a"]}]}';;
    3) echo '{"tasks": [{"id": "a", "title": "A", "dependsOn": ["ghost"]}]}';;
    4) printf 'Here it is:\\n~~~json\\n%s\\n~~~\\nGood luck {you}.' '${PLAN}';;
  esac`);
  expect((await project.run("Create a", "--planner", planner, "--agent", project.agent(CREATE_FILE))).code).toBe(0);
  const told = (attempt) => project.brief("", attempt, "planner");
  expect(told(1)).toMatch(/Create a/);
  expect(told(2)).toContain("no JSON");
  expect(told(3)).toContain("cycle: a -> b -> a");
  expect(told(4)).toContain('"ghost"');
});

test("planning is bounded by --max-retries, and resume can go on without a plan", async () => {
  const project = testProject();
  const agent = project.agent("[ $LONGRUN_ROLE = planner ] || echo x > a.txt");
  const { code, stdout } = await project.run("Create a", "--agent", agent, "--max-retries", "1");
  expect(code).toBe(3);
  expect(stdout).toContain("no usable plan");
  expect(project.state()).toMatchObject({ reason: { code: "no-plan" }, usage: { sessions: 2 }, tasks: [] });
  expect((await project.longrun("finalize")).code).toBe(1);

  expect((await project.longrun("resume", "--foreground", "--no-plan", "--check", "test -s a.txt")).code).toBe(0);
  expect(project.state().tasks).toMatchObject([{ id: "mission", evidence: "verified" }]);
});

test("a rewind takes back what the plan asked for, and keeps the links between failed approaches", async () => {
  const project = testProject();
  const plan = JSON.stringify({ ...fileTasks("a"), deliverables: ["a.txt"], profile: "office" });
  await project.run("Create a", "--planner", project.agent(`echo '${plan}'`), "--agent", project.agent(CREATE_FILE));
  for (const words of ["decision Old", "failed First", "failed Second --supersedes n2"])
    await project.longrun("note", ...words.split(" "));
  await project.longrun("rewind", "c1");
  const notes = [{ id: "n1", supersededBy: "n2" }, { text: "Second" }];
  expect(project.state()).toMatchObject({ deliverables: [], profile: "coding", notes });
});

test("what the user commits or edits while the planner thinks stays, and what the planner calls done is not", async () => {
  const project = testProject({ "keep.txt": "old\n" });
  const plan = JSON.stringify({ tasks: [{ ...fileTasks("a").tasks[0], done: true }] });
  const planner = project.agent(`echo new > keep.txt; git commit -qam Mine; echo draft > mine.txt; echo '${plan}'`);
  const { code, stdout } = await project.run("Create a", "--planner", planner, "--agent", project.agent(CREATE_FILE));
  expect(code).toBe(0);
  expect(stdout).toContain("keep.txt, mine.txt changed while the planner was reading");
  expect([project.read("keep.txt"), project.read("mine.txt")]).toEqual(["new\n", "draft\n"]);
  expect(project.state().tasks).toMatchObject([{ attempts: 1, evidence: "verified", work: { files: ["a.txt"] } }]);
});

test("a planner's failure of no known class uses a retry, and is shown as it came", async () => {
  const project = testProject();
  const { code, stdout } = await project.run("Create a", "--agent", project.agent("echo 'Out of cheese' >&2; exit 1"));
  expect(code).toBe(3);
  expect(stdout).toContain("Out of cheese. Try again");
  expect(project.state().usage.sessions).toBe(4);
});
