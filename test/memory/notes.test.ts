import { chmodSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CREATE_FILE, fileTasks, testProject, until } from "../support/test-project.js";

test("a contract changes only with a reason, and an agent changes nothing that binds", async () => {
  const project = testProject();
  await project.longrun("init", "Build an API");
  await project.longrun("note", "contract", "GET /a");
  const asWorker = (...args) => project.start(["note", ...args], { env: { LONGRUN_ROLE: "worker" } }).done;
  const refusals = await Promise.all([
    project.longrun("note", "contract", "GET /b", "--supersedes", "n1"),
    project.longrun("note", "decision", "x", "--supersedes", "n9"),
    project.longrun("note", "progress", "x", "--forbid", "pg"),
    project.longrun("note", "decision", " "),
    project.longrun("note", "source", "no such thing"),
    asWorker("decision", "x", "--protect", "src"),
    asWorker("contract", "GET /b", "--supersedes", "n1", "--why", "easier"),
  ]);
  expect(refusals.map(({ code }) => code)).toEqual(Array(7).fill(2));
  expect(refusals[1].stderr).toContain("n1 (GET /a)");

  await project.longrun("note", "contract", "GET /b", "--supersedes", "n1", "--why", "renamed");
  await asWorker("source", "https://example.com/a", "--title", "A");
  expect(project.state().notes).toMatchObject([{ supersededBy: "n2" }, { why: "renamed" }]);
  expect(readFileSync(join(project.runDir(), "sources.jsonl"), "utf8")).toContain('"title":"A"');
  const { stdout } = await project.longrun("context", "--full");
  expect(stdout).toContain("GET /b");
  expect(stdout).not.toContain("GET /a");
});

test("twelve notes at once beside a live supervisor are all kept, and a rewind has to wait", async () => {
  const project = testProject({ "tasks.json": fileTasks("a", "b") });
  const agent = project.agent(`until [ -e "$OUTSIDE/go" ]; do sleep 0.05; done; ${CREATE_FILE}`);
  const running = project.run("--tasks", "tasks.json", "--agent", agent);
  await until(() => existsSync(join(project.outside, "worker-a-1.md")));
  expect(await project.longrun("rewind", "c1")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("longrun stop"),
  });
  expect((await project.longrun("checkpoint")).code).toBe(0);
  const texts = Array.from({ length: 12 }, (_, index) => `Contract number ${index}.`);
  await Promise.all(texts.map((text) => project.longrun("note", "contract", text)));
  writeFileSync(join(project.outside, "go"), "");
  expect((await running).code).toBe(0);
  expect(new Set(project.state().notes.map(({ id }) => id)).size).toBe(12);
  for (const text of texts) expect(project.brief("b")).toContain(text);
});

test("context --copy uses a clipboard, or says that there is none", async () => {
  const project = testProject({ "bin/pbcopy": '#!/bin/sh\n/bin/cat > "$OUTSIDE/clipboard"\n' });
  await project.longrun("init", "Build a blog");
  await project.longrun("note", "blocker", "No API key");
  const copy = () => project.start(["context", "--cold", "--copy"], { env: { PATH: join(project.root, "bin") } }).done;
  expect(await copy()).toMatchObject({ code: 0, stderr: expect.stringContaining("no clipboard") });
  chmodSync(join(project.root, "bin/pbcopy"), 0o755);
  const { stdout } = await copy();
  expect(stdout).toMatch(/^Task: Build a blog\n(.*\n){3}Stopped: .*No API key/);
  expect(readFileSync(join(project.outside, "clipboard"), "utf8")).toBe(stdout.trimEnd());
});

test("--protect is meant from the folder in which it is typed", async () => {
  const project = testProject({ "src/api/a.js": "", "b.js": "" });
  await project.longrun("init", "Goal");
  const protect = (glob) =>
    project.start(["note", "decision", "Frozen", "--protect", glob, "--json"], { cwd: `${project.root}/src` }).done;
  expect((await protect("api/")).json().protect).toEqual(["src/api"]);
  expect((await protect(`${project.root}/b.js`)).json().protect).toEqual(["b.js"]);
  expect(await protect("../../x")).toMatchObject({ code: 2, stderr: expect.stringContaining("outside") });
});
