import { expect, test } from "vitest";
import { signsOfDrift } from "../../src/core/drift.js";
import { CREATE_FILE, fileTasks, testProject } from "../support/test-project.js";

const decided = [
  "Use zap for logging",
  "数据库使用 PostgreSQL",
  "Return a Result from all handlers",
  "Run tests with vitest",
];

test.each([
  ["Which logging library should I use?", true],
  ["Should I use zap or logrus?", true],
  ["**Which logging library?**\r\n", true],
  ["我们用哪个数据库？", true],
  ["I think we earlier chose MySQL.", true],
  ["之前我们好像说过要用 Redis", true],
  ["I added logging with zap.", false],
  ["Should I run the tests now?", false],
  ["Shall I return early here?", false],
  ["Which port should the server listen on?", false],
])("%s drifts: %s", (reply, drifts) => {
  const notes = decided.map((text, index) => ({ id: `n${index + 1}`, kind: "decision", text }));
  expect(signsOfDrift({ notes }, reply)).toHaveLength(Number(drifts));
});

test("drift names its evidence, and the second in a row calls for a new chat", async () => {
  const project = testProject({ "tasks.json": fileTasks("a", "b"), "requirements.txt": "flask\n", "api.yaml": "v1" });
  await project.longrun("init", "Build", "--tasks", "tasks.json");
  await project.longrun("note", "decision", "No ORM", "--forbid", "sqlalchemy", "--protect", "*.yaml");
  project.write({ "a.txt": "first words\n" });
  await project.longrun("task", "done", "a");
  expect(await project.longrun("drift")).toMatchObject({ code: 0, stdout: "No drift.\n" });

  project.write({ "requirements.txt": "flask\nSQLAlchemy>=2\n", "api.yaml": "v2", "b.txt": "b" });
  const first = await project.longrun("drift");
  expect(first.code).toBe(1);
  expect(first.stdout).toMatch(/api.yaml changed.*\n.*requirements.txt now depends on sqlalchemy.*\n$/);
  expect((await project.longrun("task", "done", "b")).code).toBe(1);

  project.write({ "requirements.txt": "flask\n", "api.yaml": "v1", "a.txt": "other words\n", "b.txt": "" });
  await project.longrun("task", "done", "b");
  const second = await project.start(["drift", "--reply", "-"], { input: "I think we earlier agreed." }).done;
  expect(second.stdout).toMatch(/same diff already failed.*\n.*task a were rewritten in a.txt\n.*Unsure of the past/);
  expect(second.stdout).toMatch(/Open a new chat.*\n\nTask: Build\nDone: 1\/2/);

  project.write({ "b.txt": "b" });
  expect((await project.longrun("task", "done", "b")).stdout).toContain(
    "Warning: b rewrote lines of the finished task a",
  );
});

test("the supervisor holds each attempt to the same rules, and the retrospective tells of it", async () => {
  const project = testProject({ "tasks.json": fileTasks("a", "b"), "api.yaml": "v1\n" });
  await project.longrun("init", "Build", "--name", "build", "--tasks", "tasks.json", "--max-retries", "5");
  await project.longrun("note", "decision", "Use SQLite as the database", "--protect", "api.yaml");
  const agent = project.agent(`case $LONGRUN_TASK_ID$LONGRUN_ATTEMPT in
    a1) report '{"status": "blocked", "question": "Which database should I use?"}' ;;
    a2) echo v2 > api.yaml; ${CREATE_FILE}; echo "I think we earlier chose Postgres." ;;
    a3) echo v1 > api.yaml; : > a.txt ;;
    a4) ;;
    a5) ${CREATE_FILE} ;;
    b1) report '{"status": "blocked", "question": "May I?"}' ;;
    b2) echo better > a.txt ;;
    b3) ${CREATE_FILE} ;;
  esac`);
  expect((await project.longrun("archive")).stderr).toContain("not finished");
  // Only the user answers a question, whatever the notes say.
  const asked = await project.longrun("resume", "--foreground", "--agent", agent);
  expect(asked).toMatchObject({ code: 3, stdout: expect.stringContaining("Which database should I use?") });
  expect((await project.longrun("resume", "--foreground")).code).toBe(0);
  expect(project.brief("a", 3)).toMatch(/refused: api.yaml changed.*Unsure of the past.*Failed on this task/s);
  expect(project.brief("a", 5)).toContain("This same diff already failed");
  expect(project.brief("b", 3)).toContain("b rewrote lines of the finished task a in a.txt");

  const { runId } = (await project.longrun("archive", "--json")).json();
  expect(project.git("for-each-ref", "refs/longrun")).toBe("");
  expect((await project.longrun("status")).code).toBe(2);
  project.git("clean", "-fdxq");
  expect((await project.status("build")).state).toBe("complete");
  expect((await project.longrun("note", "progress", "x", "--run", "build")).stderr).toContain("archived");
  const retrospective = project.read(`.longrun/archive/${runId}/RETROSPECTIVE.md`);
  expect(retrospective).toMatch(/Unsure of the past.*rewrote lines.*5 attempts.*##.*protected by decision/s);
});
