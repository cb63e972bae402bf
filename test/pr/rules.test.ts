import { expect, test } from "vitest";
import { Options } from "../../src/core/options.js";
import { afterRound, newPullRequest, outcomeOf, replyTo, withFixTasks } from "../../src/core/pull-request-rules.js";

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
  expect(withFixTasks(triaged, [{ id: "finding-1" } as any]).tasks.map(({ id, dependsOn }) => [id, dependsOn])).toEqual(
    [
      ["finding-2", []],
      ["finding-3", []],
      ["finding-4", ["finding-2"]],
    ],
  );
});

test("no fix is claimed without accepted work and a pushed commit", () => {
  const done: any = { state: "done", work: { files: ["a.js"] } };
  const kindOf = (task, commit?) => replyTo(finding("fix"), task, commit, []).kind;
  expect(kindOf(done, "abc")).toBe("fix");
  const others = [kindOf(done), kindOf({ ...done, state: "blocked" }, "abc"), kindOf(undefined, "abc")];
  expect(others).toEqual(["escalate", "escalate", "escalate"]);
});

test.each([
  ["passing", true, false],
  ["none", true, false],
  ["pending", false, false],
  ["failing", false, true],
] as const)("converged with CI %s", (state, ready, blocks) => {
  const proof = { headOid: "a", reviewedOid: "a", reviewedAt: "noon", ci: { state, failing: [] }, handOff: [] };
  expect(outcomeOf("converged", proof)).toMatchObject({ ready, blocks });
});

test("a reply ends each of its sentences", () => {
  const { text } = replyTo({ ...finding("escalate"), reason: "It is not a bug" }, undefined, undefined, []);
  expect(text).toBe("It is not a bug. Left open for a person to decide.");
});
