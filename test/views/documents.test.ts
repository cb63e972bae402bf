import { board } from "../../src/views/board.js";
import { fromMarkdown } from "mdast-util-from-markdown";
import { expect, test } from "vitest";
import type { RunEvent } from "../../src/core/events.js";
import { taskSpec } from "../../src/core/new-run.js";
import { completion } from "../../src/views/documents/completion.js";
import { changelog, decisions, project } from "../../src/views/documents/memory.js";
import { finalSummary, overview, workPlan } from "../../src/views/documents/reader.js";
import { retrospective } from "../../src/views/retrospective.js";
import { english, speaker, words } from "../../src/core/words/index.js";
import * as the from "./runs.js";

const { accepted, check, finished, noted, planned, refused, started, stateAfter } = the;
const accountOf = (events: RunEvent[]) => completion(stateAfter(events), "Add CSV export\n- with a header", english);

test("COMPLETION.md says what was asked, done and left, and how to check it again", () => {
  const optional = taskSpec("docs", "Document it", { optional: true, optionalBecause: "under Later" });
  const text = accountOf([
    ...planned("Parse", "Write"),
    { type: "tasks.added", origin: "file", tasks: [optional] },
    accepted("t1", { allowedEdits: ["test/a.js"], verdict: { score: 8, suggestions: [] } }),
    refused("t2", "`test t2` fails"),
    { type: "remark.made", remark: { kind: "ticked", task: "t1", message: "Ticked in task-list.md: Ship it" } },
    ...the.blocked("t2", "Commas or tabs?"),
  ]);
  expect(text).toMatchInlineSnapshot(`
    "# export: blocked (1/2 tasks done)

    A task needs a decision.

    ## Edits to tests and checks

    - t1 changed, as it was allowed to: test/a.js

    ## What was asked

    > Add CSV export
    > - with a header

    ## What was done

    - t1: Parse (**verified**)
      - \`test t1\` went from red to green
      - Files: src/t1.js
      - Judge's score: 8/10

    *verified*: a check was red before the work and is green after it

    ## What was not done

    - t2: Write (blocked)
      - Reason: Commas or tabs?
      - Last refusal: \`test t2\` fails
    - docs: Document it (optional, set aside)
      - Reason: under Later

    ## Worth knowing

    - t1: Ticked in task-list.md: Ship it

    ## How to check it again

    Run every check, with the test guard:

        longrun verify 20260301-090000-export

    Or run the commands yourself:

        npm test
        test t1
        test t2"
  `);
});

test.each<[string, RunEvent[]]>([
  ["complete", finished([check("npm test", true)])],
  ["complete, but unverified", finished([])],
  ["complete, but forced", finished([check("npm test", false)], true)],
  ["complete, but forced and unverified", finished([], true)],
])("its first line says: %s", (verdict, end) => {
  const [first] = accountOf([...planned("Parse"), accepted("t1"), ...end]).split("\n");
  expect(first).toBe(`# export: ${verdict} (1/1 tasks done)`);
});

test("a forced run still shows its failure", () => {
  const text = accountOf([...planned("Parse"), ...finished([check("npm test", false, { failed: ["quotes"] })], true)]);
  expect(text).toContain("- `npm test`: failed\n  - quotes");
});

test("the memory views say where we are, what failed and what binds", () => {
  const checkpoint = { id: "c2", kind: "task", task: "t1", message: "t1", tree: "t", commit: "abcdef012" } as const;
  const state = stateAfter([
    ...planned("Parse", "Write"),
    accepted("t1", { commit: "123456789" }),
    { type: "checkpoint.saved", checkpoint: { ...checkpoint, at: the.at() } },
    started("t2"),
    noted("decision", "Use tabs"),
    {
      type: "note.added",
      note: { kind: "decision", text: "No lodash", why: "size", forbid: ["lodash"] },
      supersedes: "n1",
    },
    noted("failed", "A regex", { result: "quotes broke", lesson: "use a parser" }),
  ]);
  expect(changelog(state, english).split("\n")).toEqual(
    expect.arrayContaining([
      "- Progress: 1/2, 50%",
      "- Next step: t2: Write",
      "- Iteration: 1/20",
      "- n3 · A regex — result: quotes broke; lesson: use a parser",
      "- t1: Parse (verified, commit 1234567, checkpoint c2 abcdef0)",
    ]),
  );
  expect(project(state, english)).toMatch(/## What not to do.*No lodash — why: size; forbids: lodash/s);
  expect(decisions(state, english)).toMatch(
    /No lodash.*## No longer in force\n\n- n1 · Use tabs \(superseded by n2\)/s,
  );
});

test("the session log keeps the latest entries, and says where the rest are", () => {
  const text = changelog(
    stateAfter(Array.from({ length: 150 }, (_, step) => noted("progress", `step ${step}`))),
    english,
  );
  expect(text).toMatch(/51 earlier entries are in memory\/\.\n\n- 2026-03-01 09:00 Progress: step 50\n.*step 149$/s);
});

test("a retrospective remembers what acceptance has cleared", () => {
  const events: RunEvent[] = [
    ...planned("Parse", "Write"),
    started("t1"),
    refused("t1", "package.json adds lodash, which n1 forbids", "decision"),
    started("t1"),
    refused("t1", "`test t1` fails"),
    { type: "drift.checked", task: "t1", findings: ["Unsure of the past"] },
    started("t1"),
    accepted("t1"),
    { type: "task.reopened", task: "t1", why: "its work is gone", gone: true },
  ];
  const [state, journal] = [stateAfter(events), the.journalOf(events)];
  expect(retrospective(state, journal)).toMatchInlineSnapshot(`
    "# Retrospective: export

    - Goal: Add CSV export
    - State: running (0/2 tasks done)
    - Spending: 3 sessions in 0 ms; no cost reported so far

    ## Where it drifted

    - 2026-03-01 09:00 t1: Unsure of the past
    - 2026-03-01 09:00 t1 reopened: its work is gone

    ## What was retried

    - t1: Parse (3 attempts)
      - refused: package.json adds lodash, which n1 forbids
      - refused: \`test t1\` fails

    ## Which constraints were broken

    - 2026-03-01 09:00 t1: package.json adds lodash, which n1 forbids
    "
  `);
  expect(retrospective(stateAfter([], { mission: "做一个博客系统" }), [])).toMatch(/^# 复盘.*## 被违反的约束\n\n无。/s);
});

test.each([the.UNRULY, "```\n~~~", "> ---\n===", "[x]: javascript:alert(1)", "`<img src=x>", "1. # a"])(
  "%j stays text in every document",
  (text) => {
    const shapeWith = (typed: string) => {
      const events: RunEvent[] = [
        ...planned(typed, typed),
        ...(["decision", "contract", "failed", "progress"] as const).map((kind) => noted(kind, typed, { why: typed })),
        accepted("t1", { verdict: { score: 9, suggestions: [typed] } }),
        refused("t2", typed, "guard"),
        { type: "run.verified", tree: "t", checks: [check(typed, false, { output: typed })], act: false },
        ...the.blocked("t2", typed),
      ];
      const state = { ...stateAfter(events, { mission: typed }), name: typed, deliverables: [typed] };
      const views = [project, changelog, decisions, overview, workPlan, finalSummary].map((view) =>
        view(state, english),
      );
      const all = [...views, completion(state, typed, english), retrospective(state, the.journalOf(events))].join(
        "\n\n",
      );
      expect(all).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
      return JSON.stringify(fromMarkdown(all)).match(/"type":"(heading|html|image|code|definition|thematicBreak)"/g);
    };
    expect(shapeWith(text)).toEqual(shapeWith("plain"));
  },
);

test("COMPLETION.md opens with changed tests, and tells the proof and what shaped the run", () => {
  const changedTests = [{ file: "test/a.js", tests: ["rounds down"] }];
  const hidden = check("hidden", false, { kind: "hidden", failed: ["empty file"] });
  const state = stateAfter([
    ...planned("Parse", "Write", "Round", "Log"),
    { type: "run.steered", text: "Keep the old API", now: false },
    ...the.blocked("t1", "Commas or tabs?"),
    { type: "run.steered", task: "t1", text: "Tabs", now: false },
    noted("decision", "Use a stream", { why: "large files" }),
    accepted("t1", { evidence: "tested", proof: { checks: ["npm test"], tests: ["reads tabs"] } }),
    accepted("t2", { evidence: "unverified" }),
    accepted("t3", { evidence: "judged", changedTests, editedTests: ["test/a.js", "test/b.js"] }),
    accepted("t4"),
    { type: "task.dropped", task: "t4" },
    ...finished([hidden], true),
  ]);
  const changed = [{ task: "t2", field: "checks", before: ["a"], after: ["b"] }];
  state.planChanges = [{ at: the.at(), why: words("plan.why.edited"), added: ["t3"], removed: [], changed }];
  expect(completion(state, "Add CSV export", english)).toMatchInlineSnapshot(`
    "# export: complete, but forced (3/3 tasks done); t2 is unverified and needs reading

    **Completion was forced with --force-complete. The final verification: failed.**

    ## Edits to tests and checks

    - t3 changed what the tests expect: test/a.js
      - Old tests that fail with the work: rounds down
    - t3 changed: test/b.js

    ## What was asked

    > Add CSV export

    ## What was done

    - t1: Parse (**tested**)
      - Tests that fail without the work and pass with it: reads tabs
      - Files: src/t1.js
    - t2: Write (**unverified**)
      - Files: src/t2.js
    - t3: Round (**judged**)
      - Files: src/t3.js

    *tested*: tests that it added fail without the work and pass with it; *judged*: no check proves it, and a judge or you approved it; *unverified*: no check proves it and no judge approved it, so read it yourself

    ## What was not done

    No task is left open.

    ## Final checks

    - the hidden tests: failed
      - empty file

    ## Questions that you answered

    - t1: Commas or tabs?
      - You answered: Tabs

    ## What you told it

    - Keep the old API

    ## Decisions

    - Use a stream
      - why: large files

    ## Changes of plan

    - You edited the plan
      - Added: t3
      - t2 (checks): \`a\` → \`b\`

    ## Dropped tasks whose code is still there

    - t4: Log
      - Files: src/t4.js

    ## Worth knowing

    - t4: Dropped from the run, though its code stays in your files: Log

    ## How to check it again

    Run every check, with the test guard:

        longrun verify 20260301-090000-export

    Or run the commands yourself:

        npm test
        test t1
        test t2
        test t3"
  `);
  expect(completion(state, "导出", speaker("zh")).split("\n")[0]).toBe(
    "# export：已完成（强制）（3/3 个任务完成）；t2 未经验证，需要你亲自阅读",
  );
});

test("plan.md shows what each task has to meet, and no criterion passes for a task's box", () => {
  const tasks = [taskSpec("a", "Parse", { criteria: ["[x] Quotes work"], checks: ["npm test"] })];
  expect(board(stateAfter([{ type: "tasks.added", origin: "file", tasks }]), english)).toContain(
    "- [ ] a: Parse\n  - \\[x] Quotes work\n  - Check: `npm test`",
  );
});
