import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { modelChain } from "../../src/agents/models.js";
import { CREATE_FILE, fileTasks, testProject } from "../support/test-project.js";
import { HOUR, START } from "./clocked.js";
import { CREATES_FILE, eventsOf, withCopilot } from "./helpers.js";

const models =
  "gpt-5.5 claude-sonnet-5 claude-opus-4.8 claude-opus-5 claude-opus-5.5:unconfigured gemini-3.8-flash".split(" ");
const TASKS = ["--tasks", "tasks.json"];
const ONE_TASK = { "tasks.json": fileTasks("a") };
const limit = (code) => ({ status: 429, code, headers: { "retry-after": "200000" } });

test("a model that is retired or limited gives way to the next, and the journal says why", async () => {
  const refusals = {
    "claude-opus-5": { status: 400, code: "model_not_supported", message: "The requested model is not supported." },
    "claude-sonnet-5": limit("user_model_rate_limited"),
  };
  const script = ({ model }) => refusals[model] ?? CREATES_FILE;
  const { project, asked } = await withCopilot({ "tasks.json": fileTasks("a", "b") }, { models }, script);
  expect((await project.run(...TASKS, "--max-retries", "0")).code).toBe(0);
  expect([...new Set(asked())]).toEqual(["claude-opus-5", "claude-sonnet-5", "gpt-5.5"]);
  expect(project.state()).toMatchObject({ selectedModel: "gpt-5.5", modelControlMode: "launcher-enforced" });
  expect(eventsOf(project, "model.switched")).toMatchObject([
    { model: "claude-sonnet-5", why: expect.stringContaining("not supported") },
    { model: "gpt-5.5", why: expect.stringContaining("limit") },
  ]);
});

test.each([
  [["--effort", "high"], 0, ["claude-opus-5", "auto"]],
  [["--model", "opus"], 4, ["claude-opus-5"]],
])("at the weekly limit, a run with %j exits %i after %j", async (flags, code, tried) => {
  const script = () => (project.state().usage.sessions === 1 ? limit("user_weekly_rate_limited") : CREATES_FILE);
  const { project } = await withCopilot(ONE_TASK, { models }, script);
  expect((await project.run(...TASKS, ...flags, "--max-wait", "1h")).code).toBe(code);
  expect(eventsOf(project, "session.started").map(({ model }) => model)).toEqual(tried);
});

test.each([
  [["Make a. Use Sonnet."], "claude-sonnet-5", "model sonnet, as the mission asks"],
  [["Use Sonnet.", "--model", "gemini"], "gemini-3.8-flash", "model gemini"],
  [["Go", "--agent", "copilot:claude-opus-4.8"], "claude-opus-4.8", "model claude-opus-4.8"],
  [["Add a GPT client"], "claude-opus-5", "Agent:     copilot\nPaid by:   copilot: the subscription of the token"],
  [["Go", "--model-order", "gemini,opus"], "gemini-3.8-flash", "Agent:     copilot\n"],
])("%j works with %s", async (args, model, echo) => {
  const { project, asked } = await withCopilot(ONE_TASK, { models });
  expect((await project.run(...args, ...TASKS)).stdout).toContain(echo);
  expect([...asked(), project.state().selectedModel]).toEqual([model, model]);
});

test("a wish that cannot be met is reported", async () => {
  const { project, asked } = await withCopilot(ONE_TASK, { models: ["gpt-5.5"] });
  const { stdout } = await project.run("Use Sonnet.", ...TASKS);
  expect(stdout).toMatch(/sonnet was asked for, but LongRun cannot choose it for copilot/);
  expect(asked()).toEqual(["gpt-5.5"]);
});

test("an account's list is kept for a day, unless it is damaged", async () => {
  const account = {};
  const { env, outside: home } = (await withCopilot({}, account)).project;
  const best = async (model, hours, login = "a") => {
    Object.assign(account, { models: [model], login });
    const ofLogin = { ...env, COPILOT_GITHUB_TOKEN: `gho_${login}` };
    return (await modelChain({ agent: "copilot", env: ofLogin, home, order: ["gpt"], now: START + hours * HOUR }))[0];
  };
  expect(await best("gpt-5.4", 0)).toBe("gpt-5.4");
  const file = join(home, "models", readdirSync(join(home, "models"))[0]);
  expect(await best("gpt-5.5", 23)).toBe("gpt-5.4");
  expect(await best("gpt-5.5", 23, "b")).toBe("gpt-5.5");
  expect(await best("gpt-5.5", 25)).toBe("gpt-5.5");
  writeFileSync(file, readFileSync(file).subarray(0, 30));
  expect(await best("gpt-5.4", 25)).toBe("gpt-5.4");
});

test("a command of the user's gets --model and --effort in variables", async () => {
  const project = testProject(ONE_TASK);
  const agent = project.agent(`test "$LONGRUN_MODEL $LONGRUN_EFFORT" = "big high" && ${CREATE_FILE}`);
  expect((await project.run(...TASKS, "--agent", agent, "--model", "big", "--effort", "high")).code).toBe(0);
});
