import { expect, test } from "vitest";
import { agentsFor, turnFor, withHold } from "../../src/core/limits.js";
import { newRun } from "../../src/core/new-run.js";
import { Options } from "../../src/core/options.js";
import { commandsIn } from "../../src/core/words/index.js";

const AT = "2026-03-01T09:00:00.000Z";
const NOW = Date.parse(AT);

function runWith(options) {
  const terms = { runId: "run", name: "run", mission: "Work", testCommand: null, branch: "main", at: AT };
  return newRun({ ...terms, options: Options.parse({ plan: false, ...options }) });
}

test.for([
  [undefined, "claude:haiku"],
  [{ retries: 0 }, "claude:haiku"],
  [{ retries: 1 }, "claude:opus"],
  [{ retries: 0, escalated: true }, "claude:opus"],
])("with --escalate, a task with the history %j goes to %s", ([task, agent]) => {
  const state = runWith({ agents: ["claude:haiku"], escalate: "claude:opus" });
  expect(turnFor(state, "worker", NOW, task)).toEqual({ type: "go", agent });
  expect(turnFor(state, "planner", NOW, task)).toEqual({ type: "go", agent: "claude:haiku" });
});

test("a stronger agent that is out of quota is replaced with --escalate, in a command that names the run", () => {
  const free = runWith({ agents: ["copilot"], escalate: "claude" });
  const state = withHold(free, { agent: "claude" }, { class: "quota", message: "No quota" }, NOW);
  expect(commandsIn(turnFor(state, "worker", NOW, { retries: 1 }).reason, "shop")).toEqual([
    "longrun resume --run shop",
    "longrun resume --escalate SPEC --run shop",
  ]);
});

test.for([
  [undefined, ["codex"], []],
  ["none", [], []],
  ["claude", ["claude"], ["claude"]],
])("with --judge %s, the judge is %j and the final judge %j", ([judge, ofTasks, ofRun]) => {
  const state = runWith({ agents: ["cmd:work", "codex"], judge });
  expect([agentsFor(state, "judge"), agentsFor(state, "final-judge")]).toEqual([ofTasks, ofRun]);
});
