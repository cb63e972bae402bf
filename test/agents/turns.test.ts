import { expect, test } from "vitest";
import { usageByAgent } from "../../src/core/agent-usage.js";
import { agentsFor, turnFor, withHold } from "../../src/core/limits.js";
import { newRun } from "../../src/core/new-run.js";
import { Options } from "../../src/core/options.js";
import { ended, endingOf } from "../../src/core/session-ended.js";
import { commandsIn } from "../../src/core/words/index.js";
import { termsFor } from "../../src/roles/session.js";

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

const NO_SPEND = { credits: null, costUsd: null, tokens: null };
const DIED = { class: "unknown", message: "Segmentation fault" };
const WORKLESS = { ending: { kind: "failed", failure: DIED }, ifUnchanged: DIED };

/** Gives each session to whoever's turn it is, and ends it so. */
function after(state, ...sessions) {
  for (const { hasChanged = false, role = "worker", ...outcome } of sessions) {
    const { agent } = turnFor(state, role, NOW);
    const ending = endingOf(state, { agent }, outcome, hasChanged);
    state = ended(state, { type: "session.ended", agent, role, ending, spend: NO_SPEND, timeMs: 0 }, AT);
  }
  return state;
}

test.for([
  ["two that did no work", [WORKLESS, WORKLESS], "copilot"],
  ["three", [WORKLESS, WORKLESS, WORKLESS], "codex"],
  ["three, but not in a row", [WORKLESS, WORKLESS, { ending: { kind: "finished" } }, WORKLESS], "copilot"],
  ["three, of which one changed a file", [WORKLESS, { ...WORKLESS, hasChanged: true }, WORKLESS], "copilot"],
  [
    "one that the account refused",
    [{ ending: { kind: "failed", failure: { ...DIED, class: "account-refused" } } }],
    "codex",
  ],
  ["a failure of the default judge", [{ role: "judge", ending: { kind: "timed-out" } }], "copilot"],
])("who works after sessions like these: %s", ([, sessions, agent]) => {
  const state = after(runWith({ agents: ["copilot", "codex"] }), ...(sessions as object[]));
  expect(turnFor(state, "worker", NOW)).toEqual({ type: "go", agent });
});

test("with no agent left, three failures without work pause the run with the agent's words", () => {
  const { reason } = turnFor(after(runWith({ agents: ["codex"] }), WORKLESS, WORKLESS, WORKLESS), "worker", NOW);
  expect(reason).toMatchObject({
    code: "agent-failed",
    message: expect.stringMatching(/Segmentation fault.*3 sessions/),
  });
});

test("--agent-arg goes only to the first agent's CLI, as a worker; --effort goes to all", () => {
  const state = runWith({ agents: ["claude:haiku", "codex"], agentArgs: ["--bare"], effort: "high" });
  const sessions = [
    ["worker", "claude:opus"],
    ["worker", "codex"],
    ["planner", "claude:haiku"],
  ];
  const terms = sessions.map(([role, agent]) => termsFor(state, role, { agent }, NOW));
  expect(terms.map(({ effort, agentArgs }) => [effort, agentArgs])).toEqual([
    ["high", ["--bare"]],
    ["high", undefined],
    ["high", undefined],
  ]);
});

test("the journal shows what each agent did and cost", () => {
  const session = (agent, role, task, costUsd) => [
    { type: "session.started", agent, role, task },
    { type: "session.ended", agent, role, task, spend: { ...NO_SPEND, costUsd }, timeMs: 10 },
  ];
  const journal = [
    ...session("claude:haiku", "worker", "a", 1),
    { type: "task.refused", task: "a" },
    ...session("claude:opus", "worker", "a", 8),
    ...session("claude:haiku", "judge", "a", 2),
    { type: "task.accepted", task: "a" },
  ];
  expect(usageByAgent(journal)).toMatchObject([
    { name: "claude:haiku", roles: ["worker", "judge"], sessions: 2, accepted: [], refused: 1, costUsd: 3, timeMs: 20 },
    { name: "claude:opus", roles: ["worker"], sessions: 1, accepted: ["a"], refused: 0, costUsd: 8, credits: null },
  ]);
});
