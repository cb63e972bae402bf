import { expect, test } from "vitest";
import { Options } from "../../src/core/options.js";
import { outcomeOf } from "../../src/core/pull-request-outcome.js";
import {
  afterRound,
  endingOfRefusal,
  limitOnRepairs,
  newPullRequest,
  replyTo,
  withFixTasks,
} from "../../src/core/pull-request-rules.js";
import { commandsIn, speaker } from "../../src/core/words/index.js";
import { failedSteps } from "../../src/pr/ci-log.js";
import { withClosingLines } from "../../src/pr/description.js";
import { jobLog } from "../support/fake-github-actions.mjs";

const pull = newPullRequest({ url: "", ref: { host: "", owner: "", name: "", number: 1 }, purpose: "", head: "a" });
const rounds = (count, ...kinds): any =>
  Array.from({ length: count }, () => ({ answers: kinds.map((kind) => ({ kind })) }));
const finding = (kind, path = "a.js"): any => ({ kind, path, line: 1, quote: "Bad.", reason: "Why." });

test.each([
  [[], { rounds: rounds(30) }, { end: "converged" }],
  [["not-open"], {}, { end: "closed" }],
  [["review-findings"], { rounds: rounds(1, "decline", "decline") }, { end: "all-declined" }],
  [["review-findings"], { rounds: rounds(1, "decline", "escalate") }, { end: "nothing-to-fix" }],
  [["review-needs-human"], {}, { end: "needs-human" }],
  [["review-findings", "awaiting-reply"], {}, { step: "triage" }],
  [["review-findings", "head-lagging"], {}, { step: "begin" }],
  [["review-pending"], {}, { step: "begin" }],
  [["review-stale"], { rounds: rounds(9) }, { step: "begin" }],
  [["review-stale"], { rounds: rounds(10) }, { step: "recap" }],
  [["review-stale"], { rounds: rounds(19), recapped: 10 }, { step: "begin" }],
  [["review-stale"], { rounds: rounds(30), recapped: 20 }, { end: "max-rounds" }],
  [["no-review"], { ending: { head: "a", code: "unreviewed" } }, { end: "unreviewed" }],
  [["no-review"], { ending: { head: "older", code: "unreviewed" } }, { step: "begin" }],
  [[], { unpushed: [{ base: "a", tree: "b" }] }, { step: "push" }],
])("after a round with %j: case %#", (obstacles, state, expected) => {
  expect(afterRound({ ...pull, ...state }, Options.parse({}), obstacles)).toEqual(expected);
});

test("only fixes become tasks, and those of one file go in turn", () => {
  const triaged = [
    finding("fix"),
    finding("decline"),
    finding("drift", "b.js"),
    finding("escalate"),
    finding("partial"),
  ];
  expect(
    withFixTasks(triaged, [{ id: "finding-1" } as any], "English").tasks.map(({ id, dependsOn }) => [id, dependsOn]),
  ).toEqual([
    ["finding-2", []],
    ["finding-3", []],
    ["finding-4", ["finding-2"]],
  ]);
});

test("no fix is claimed without accepted work and a pushed commit", () => {
  const done: any = { state: "done", work: { files: ["a.js"] } };
  const kindOf = (task, commit?) => replyTo(finding("fix"), task, commit, [], "en").kind;
  expect(kindOf(done, "abc")).toBe("fix");
  const others = [kindOf(done), kindOf({ ...done, state: "blocked" }, "abc"), kindOf(undefined, "abc")];
  expect(others).toEqual(["escalate", "escalate", "escalate"]);
});

const proofWith = (state) => ({
  headOid: "a",
  reviewedOid: "a",
  reviewedAt: "noon",
  ci: { state, failing: [] },
  handOff: [],
});

test.each([
  ["passing", true, true, false],
  ["none", true, true, false],
  ["passing", false, false, false],
  ["pending", true, false, true],
  ["failing", true, false, true],
])("converged with CI %s, checked %s", (state, isChecked, ready, blocks) => {
  expect(outcomeOf("converged", proofWith(state), { isChecked })).toMatchObject({ ready, blocks });
});

test("an ending gives its next command, in either language", () => {
  const outcome = outcomeOf("max-rounds", proofWith("none"), { isChecked: true });
  expect(commandsIn(outcome, "blog")).toEqual(["longrun resume --max-rounds MORE --run blog"]);
  expect(speaker("zh").text(outcome)).toMatch(/^允许的轮数已用完。.*没有 CI/);
});

test.each([
  [{ requests: 1, rounds: [{ isRepair: true }] }, undefined],
  [{ requests: 2, rounds: [{ isRepair: true }] }, "max-rounds"],
  [{ rounds: [{}, {}, {}] }, "max-rounds"],
  [{ repairs: 2 }, "max-retries"],
])("another repair after %j: %s", (state: any, limit) => {
  expect(limitOnRepairs({ ...pull, ...state }, { maxRounds: 3, maxRetries: 2 })).toBe(limit);
});

test.each([
  ["REPOSITORY_INELIGIBLE", false, "unreviewed"],
  ["ACTOR_INELIGIBLE", true, "unreviewed"],
  ["ACTOR_INELIGIBLE", false, "request-refused"],
  ["NO_QUOTA_REMAINING", true, "request-refused"],
])("a review refused with %s, for a mission: %s", (reason, isMission, code) => {
  expect(endingOfRefusal(reason, isMission)).toBe(code);
});

test("a log is cut to the failed step's command and its telling lines", () => {
  const filler = Array.from({ length: 5000 }, (_, index) => `compiled module ${index}`);
  const output = [...filler, "\x1b[31mTypeError: total is not a function\x1b[0m", "    at cart.js:7:3", ...filler];
  const excerpt = failedSteps(jobLog("npm run e2e", output.join("\n"), 1));
  expect(excerpt).toMatch(/^\$ npm run e2e\nTypeError: total is not a function\n.*cart\.js:7.*exit code 1\.$/s);
  expect(excerpt).not.toMatch(/2026-|checkout|orphan|shell:/);
  expect(excerpt.length).toBeLessThan(2000);
  expect(failedSteps("")).toBe("");
});

const issueTask = (id, state = "done", origin = "file") => ({ id, state, origin });

test.each([
  [{ issue: "#7" }, {}, "Closes #7"],
  [{ issue: "https://github.com/Acme/Widgets/issues/7#issuecomment-1" }, {}, "Closes #7"],
  [{ issue: "github.com/acme/tracker/issues/7" }, {}, "Closes acme/tracker#7"],
  [
    { issue: "7" },
    { remarks: [{ kind: "dropped" }] },
    "Part of #7. Some of its tasks were dropped, so this does not close it.",
  ],
  [
    { issues: "bug" },
    { tasks: [issueTask("issue-1"), issueTask("issue-2", "pending"), issueTask("issue-3", "done", "hand")] },
    "Closes #1",
  ],
])("the description for %j closes only what was done: case %#", (options, more, opening) => {
  const state: any = { options, tasks: [], remarks: [], naming: { language: "en" }, ...more };
  const report = "Fixes #2, CLOSES: acme/x#3, resolved https://github.com/acme/widgets/issues/4";
  expect(withClosingLines(report, state, { host: "github.com", owner: "acme", name: "widgets" })).toBe(
    `${opening}\n\nFixes issue #2, CLOSES: issue acme/x#3, resolved issue https://github.com/acme/widgets/issues/4`,
  );
});

test("a reply ends each of its sentences", () => {
  const { text } = replyTo({ ...finding("escalate"), reason: "It is not a bug" }, undefined, undefined, [], "en");
  expect(text).toBe("It is not a bug. Left open for a person to decide.");
});
