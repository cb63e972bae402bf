import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CALCULATOR, CREATE_FILE, fileTasks, isAlive, testProject, until } from "../support/test-project.js";

const built = () => import(join(process.cwd(), "dist/index.mjs"));

test("the manual's example runs as written", () => {
  const example = /```js\n(.*?)```/s.exec(readFileSync("docs/library.md", "utf8"))[1];
  const project = testProject({ ...CALCULATOR, "../example.mjs": example });
  const agent = project.agent(`if [ $LONGRUN_ROLE = planner ]
    then echo '{"tasks": [{"id": "fix", "title": "Fix add", "checks": ["npm test"]}]}'
    else echo "$(sed 's/a - b/a + b/' calc.js)" > calc.js; fi`);
  project.write({ "longrun.config.json": { agent } });
  mkdirSync(join(project.outside, "node_modules"));
  symlinkSync(process.cwd(), join(project.outside, "node_modules/longrun"));
  const printed = execFileSync(process.execPath, ["../example.mjs"], { cwd: project.root, env: project.env });
  expect(String(printed)).toBe("fix: verified\ncomplete \n");
});

test("a run is stopped, found again by name, resumed and followed", async () => {
  const { startRun, openRun, LongRunError } = await built();
  const project = testProject({ "tasks.json": fileTasks("a") });
  const where = { cwd: project.root, env: project.env };
  const terms = { ...where, tasks: "tasks.json", agents: ["cmd:echo $$ > ../pid; sleep 600"] };
  await expect(startRun({ ...terms, maxRetries: -1 })).rejects.toBeInstanceOf(LongRunError);

  const run = await startRun({ ...terms, name: "mine" });
  const pid = await until(() => project.read("../pid").trim());
  await expect(startRun(terms)).rejects.toMatchObject({ code: "busy" });
  expect(await run.stop()).toMatchObject({ state: "paused", supervisorAlive: false });
  expect(isAlive(pid)).toBe(false);

  const again = openRun("mine", where);
  await again.resume({ agents: [project.agent(CREATE_FILE)] });
  const events = [];
  for await (const event of again.events()) events.push(event);
  expect(events).toEqual(project.journal());
  expect(await again.status()).toMatchObject({ runId: run.id, state: "complete" });
});
