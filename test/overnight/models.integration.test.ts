import { expect, test } from "vitest";
import { CREATE_FILE, fileTasks, testProject } from "../support/test-project.js";
import { eventsOf, linesOf, signedInCopilot } from "./helpers.js";

const MODELS = "gpt-8 claude-sonnet-7 claude-opus-7.9 claude-opus-7.10 gemini-5-pro";
const TASKS = ["--tasks", "tasks.json"];
const modelsAsked = (project) => linesOf(project, "calls").map((call) => call.split(" ")[0]);

test("a model that is retired or limited gives way to the next, and the journal says why", async () => {
  const project = testProject({ "tasks.json": fileTasks("a", "b") });
  const refused = { "claude-opus-7.10": "model_not_supported", "claude-sonnet-7": "user_model_rate_limited" };
  signedInCopilot(project, { MODELS, REFUSED: JSON.stringify(refused) });
  expect((await project.run(...TASKS, "--max-retries", "0")).code).toBe(0);
  expect(modelsAsked(project)).toEqual(["claude-opus-7.10", "claude-sonnet-7", "gpt-8", "gpt-8"]);
  expect(project.state()).toMatchObject({ selectedModel: "gpt-8", modelControlMode: "launcher-enforced" });
  expect(eventsOf(project, "model.switched")).toMatchObject([
    { model: "claude-sonnet-7", why: expect.stringContaining("model_not_supported") },
    { model: "gpt-8", why: expect.stringContaining("user_model_rate_limited") },
  ]);
});

test.each([
  [["Make a. Use Sonnet."], "claude-sonnet-7", "model sonnet, as the mission asks"],
  [["用 GPT，创建文件"], "gpt-8", "model gpt, as the mission asks"],
  [["Use Sonnet.", "--model", "gemini"], "gemini-5-pro", "model gemini"],
  [["Go", "--agent", "copilot:claude-opus-7.9"], "claude-opus-7.9", "model claude-opus-7.9"],
  [["Add a GPT client"], "claude-opus-7.10", "Agent:     copilot\n"],
  [["Go", "--model-order", "gemini,opus"], "gemini-5-pro", "Agent:     copilot\n"],
])("%j works with %s", async (args, model, echo) => {
  const project = testProject({ "tasks.json": fileTasks("a") });
  signedInCopilot(project, { MODELS });
  expect((await project.run(...args, ...TASKS)).stdout).toContain(echo);
  expect([...modelsAsked(project), project.state().selectedModel]).toEqual([model, model]);
});

test("with no list the choice is the CLI's, and a wish that cannot be met is reported", async () => {
  const project = testProject({ "tasks.json": fileTasks("a") });
  signedInCopilot(project, {});
  const { stdout } = await project.run("Use Sonnet.", ...TASKS);
  expect(stdout).toMatch(/Note: +sonnet was asked for, but LongRun cannot choose it for copilot/);
  expect([...modelsAsked(project), project.state().modelControlMode]).toEqual(["-", "session-inherited"]);
});

test("a command of the user's gets --model as LONGRUN_MODEL", async () => {
  const project = testProject({ "tasks.json": fileTasks("a") });
  const agent = project.agent(`test "$LONGRUN_MODEL" = big && ${CREATE_FILE}`);
  expect((await project.run(...TASKS, "--agent", agent, "--model", "big")).code).toBe(0);
});
