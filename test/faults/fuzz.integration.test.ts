import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { runInNewContext } from "node:vm";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { classify } from "../../src/agents/failure.js";
import { jsonLines } from "../../src/agents/json-lines.js";
import { jsonObjectsIn } from "../../src/agents/reply.js";
import { resetTimeIn } from "../../src/agents/reset-time.js";
import { citationsIn } from "../../src/checks/documents/citations.js";
import { readTestOutput, usefulLines } from "../../src/checks/results/index.js";
import { LongRunError } from "../../src/core/errors.js";
import { AgentFailure, Spend } from "../../src/core/session.js";
import { graphProblem } from "../../src/core/task-graph.js";
import { TaskSpec } from "../../src/core/task-spec.js";
import { classifyReview } from "../../src/pr/github/review-body.js";
import { importProject } from "../../src/task-files/import/index.js";
import { markTask, withoutTicks } from "../../src/task-files/mark.js";
import { readTaskFile, tasksFromValue } from "../../src/task-files/read.js";
import { NOW, newFolder, session, withProgram } from "../agents/sessions.mjs";
import { SAMPLES } from "../checks/runner-samples.js";
import { bodies } from "../support/fake-github-reviews.mjs";
import { fuzzing } from "../support/fuzzing.mjs";
import { FIXTURES, fileWith, fixture } from "../task-files/files.js";

vi.setConfig({ testTimeout: 900_000 });

const SCRAPS =
  '|\n|\r\n|\t|  |- |> |- [ ] |[|]|[a](|{|}|,|:|a: |"|#|`|```|*a|&a |? |null|1|<details>|<code>|\x1b['.split("|");
const scrap = fc.oneof(fc.constantFrom(...SCRAPS, "|"), fc.string({ unit: "grapheme", maxLength: 3 }));

/** The text after a few slips of the hand. */
const damaged = (text) =>
  fc
    .array(fc.tuple(fc.nat(text.length), fc.nat(4), scrap), { maxLength: 3 })
    .map((edits) =>
      edits.reduce((now, [at, cut, put]) => now.slice(0, at) + put + now.slice(at + cut), text).toWellFormed(),
    );

/** The text with one piece repeated up to `size`, which is what makes a parser backtrack or recurse for ever. */
const swollen = (text, size) =>
  fc.tuple(fc.nat(text.length), scrap, fc.nat(12)).map(([at, put, length]) => {
    const piece = put || text.slice(at, at + length) || " ";
    return (text.slice(0, at) + piece.repeat(size / piece.length) + text.slice(at)).toWellFormed();
  });

const anyOf = (texts, change, ...rest) => fc.oneof(...texts.map((text) => change(text, ...rest)));

describe("agent streams", () => {
  const TYPES = {
    copilot:
      "result abort assistant.message session.error session.usage_checkpoint model.call_failure tool.execution_start tool.execution_complete",
    codex: "error item.started item.completed turn.completed turn.failed",
    claude: "assistant user system result rate_limit_event",
  };
  const KEYS =
    "data item message content text usage input_tokens total_cost_usd totalNanoAiu error is_error name input exitCode result";

  test.each(Object.keys(TYPES))("events of any shape from %s give a valid result", async (agent) => {
    const [env, cwd] = [withProgram(agent, "cat events"), newFolder()];
    const fields = fc.object({ key: fc.constantFrom(...KEYS.split(" ")), maxDepth: 3 });
    const line = fc
      .tuple(fields, fc.constantFrom(...TYPES[agent].split(" ")))
      .map(([rest, type]) => JSON.stringify({ ...rest, type }));
    const stream = fc.array(fc.oneof(line, line.chain(damaged)), { minLength: 30 });
    const property = fc.asyncProperty(stream, async (lines) => {
      writeFileSync(join(cwd, "events"), lines.join("\n"));
      const { ending, reply, spend } = await session({ agent, env, cwd });
      expect([typeof reply, Spend.safeParse(spend).success]).toEqual(["string", true]);
      if (ending.kind !== "finished") AgentFailure.parse(ending.failure);
    });
    await fc.assert(property, fuzzing(6));
  });

  test("a tool call nested too deeply to print is still reported", async () => {
    const [env, cwd] = [withProgram("copilot", "cat events"), newFolder()];
    const deep = "[".repeat(100_000) + "]".repeat(100_000);
    writeFileSync(
      join(cwd, "events"),
      `{"type": "tool.execution_start", "data": {"arguments": ${deep}}}\n{"type": "result"}`,
    );
    expect(await session({ agent: "copilot", env, cwd })).toMatchObject({
      ending: { kind: "finished" },
      activities: [{ type: "tool" }],
    });
  });

  test("lines are the same wherever the chunks end, and noise and oversized lines are skipped", () => {
    const event = fc.record({ text: fc.string({ unit: "binary" }) });
    fc.assert(
      fc.property(fc.array(event), fc.integer({ min: 1, max: 50 }), (events, size) => {
        const noise = `\r\nWarning\n{"cut\n{"big": "${"x".repeat(300)}"}\n`;
        const bytes = Buffer.from(events.map((each) => JSON.stringify(each) + noise).join(""));
        const seen = [];
        const write = jsonLines(300, ({ value }) => seen.push(value));
        for (let at = 0; at < bytes.length; at += size) write(bytes.subarray(at, at + size));
        expect(seen).toEqual(events);
      }),
      fuzzing(100),
    );
  });

  test("a swollen reply gives at most the one value that it had", () => {
    const property = fc.property(swollen('{"score": 8, "suggestions": ["a"]}', 200_000), (reply) => {
      const verdicts = unlessHung(() => jsonObjectsIn(reply)).filter((value) => "score" in value);
      expect(verdicts.length).toBeLessThanOrEqual(1);
    });
    fc.assert(property, fuzzing(10));
  });
});

describe("reset times", () => {
  const MESSAGES = [
    "429: try again in 2 days 17 hours and 14 minutes.",
    "You've hit your session limit · resets Nov 10, 8:30pm (Asia/Tokyo)",
    "Rate limit. Retry-After: Sat, 18 Apr 2026 12:30:00 GMT+2",
    "429, try again at 2026-04-18T12:30:00+08:00",
    "usage limit reached|1776513600",
  ];

  test("any message gives a valid failure", () => {
    const property = fc.property(fc.oneof(anyOf(MESSAGES, damaged), anyOf(MESSAGES, swollen, 2000)), (message) => {
      expect(AgentFailure.parse(unlessHung(() => classify({ message }, NOW))).message).toBe(message);
    });
    fc.assert(property, fuzzing(100));
  });

  test("a wait is read exactly, however it is spelled", () => {
    const spellings = fc.constantFrom(
      ["d", "h", "m", "s"],
      [" days", " hours", " minutes", " seconds"],
      [" day", " hr", " min", " sec"],
    );
    const counts = fc.array(fc.nat(99), { minLength: 4, maxLength: 4 }).filter((each) => each.some(Boolean));
    const property = fc.property(
      counts,
      spellings,
      fc.constantFrom("", " ", ", ", " and ", "\r\n"),
      (amounts, units, gap) => {
        const wait = amounts.flatMap((amount, index) => (amount ? amount + units[index] : [])).join(gap);
        const [days, hours, minutes, seconds] = amounts;
        expect(resetTimeIn(`Try again in ${wait}.`, NOW)).toBe(
          NOW + (((days * 24 + hours) * 60 + minutes) * 60 + seconds) * 1000,
        );
      },
    );
    fc.assert(property, fuzzing(100));
  });
});

describe("test output", () => {
  const outputs = Object.values(SAMPLES).map(({ output }) => output);

  test.each([
    ["damaged", anyOf(outputs, damaged), 100],
    ["swollen", anyOf(outputs, swollen, 100_000), 10],
  ])("%s output gives a sound reading, no larger than itself", (_, arbitrary, runs) => {
    const property = fc.property(arbitrary, (output) => {
      const { failed, passed, ran, foundNoTests } = unlessHung(() => readTestOutput(output, "/project"));
      expect(ran === null || (Number.isInteger(ran) && ran >= 0)).toBe(true);
      expect(foundNoTests && failed.length > 0).toBe(false);
      expect([...failed, ...passed].join("").length).toBeLessThan(output.length);
      expect(unlessHung(() => usefulLines(output, 20)).length).toBeLessThan(5000);
    });
    fc.assert(property, fuzzing(runs));
  });
});

describe("review bodies", () => {
  const missed = [{ path: "src/a.ts", line: 4, body: "A leak" }];
  const unclean = [bodies.current({ open: 2 }), bodies.needsHuman, bodies.error, bodies.quota];
  const all = [...unclean, bodies.current(), bodies.current({ missed })];

  test("no slip turns a review that was not clean into a clean one", () => {
    const property = fc.property(anyOf(unclean, damaged), (body) => {
      expect(classifyReview(body, 0).verdict).not.toBe("clean");
    });
    fc.assert(property, fuzzing(100));
  });

  test("a body as long as GitHub allows is read, and its comments count", () => {
    const property = fc.property(anyOf(all, swollen, 64_000), (body) => {
      expect(unlessHung(() => classifyReview(body, 1)).verdict).toBe("findings");
    });
    fc.assert(property, fuzzing(4));
  });

  test.each(["> ", "- ", "- a\n", "[a]("])("a body full of %j is read", (piece) => {
    expect(unlessHung(() => classifyReview(`${piece.repeat(64_000 / piece.length)}x`, 0)).verdict).toBe("unknown");
  });
});

describe("task files", () => {
  const HABITS = [
    (text) => text.replace(/^( {2})+/gm, (spaces) => "\t".repeat(spaces.length / 2)),
    (text) => text.replace(/^ +/gm, (spaces) => "\u00a0".repeat(spaces.length)),
    (text) => text.replace(/^([\s-]*\w+:) /gm, "$1\u00a0"),
    (text) => text.replaceAll("[x]", "[X]"),
    (text) => text.replaceAll("\n", "  \n"),
    (text) => `\n\n${text}\n\n`,
    (text) => text.trimEnd(),
  ];

  test.each(FIXTURES)("%s reads the same however it is saved", (name) => {
    const clean = fixture(name).replace("\uFEFF", "").replaceAll("\r", "");
    const path = fileWith(name, clean);
    const tasks = readTaskFile(path);
    const saving = [fc.subarray(HABITS), fc.constantFrom("", "\uFEFF"), fc.constantFrom("\n", "\r\n", "\r")];
    const property = fc.property(...saving, (habits, bom, newline) => {
      writeFileSync(path, bom + habits.reduce((text, habit) => habit(text), clean).replaceAll("\n", newline));
      expect(readTaskFile(path)).toEqual(tasks);
    });
    fc.assert(property, fuzzing(15));
  });

  test.each(FIXTURES)("a swollen %s is refused or read", (name) => {
    const path = fileWith(name, "");
    const property = fc.property(swollen(fixture(name), 50_000), (text) => {
      writeFileSync(path, text);
      expectSound(unlessRefused(() => readTaskFile(path)) ?? []);
    });
    fc.assert(property, fuzzing(2));
  });

  test.each(FIXTURES)("a damaged %s is refused or read, and marking it changes one task's mark only", (name) => {
    const path = fileWith(name, "");
    fc.assert(
      fc.property(damaged(fixture(name)), fc.nat(), (text, pick) => {
        writeFileSync(path, text);
        const bare = withoutTicks(path, text);
        const tasks = unlessRefused(() => readTaskFile(path));
        if (!tasks) return;
        expectSound(tasks);
        const target = tasks[pick % tasks.length];
        const done = markTask(path, target, !target.done) ? !target.done : target.done;
        const marked = readTaskFile(path);
        expectSound(marked);
        // After a phase that is all done, a task waits for the open tasks of the phase before.
        const expected = tasks.map((task) => ({
          ...task,
          dependsOn: expect.any(Array),
          ...(task === target && { done }),
        }));
        expect(marked).toEqual(expected);
        expect(withoutTicks(path, readFileSync(path, "utf8"))).toBe(bare);
      }),
      fuzzing(40),
    );
  });

  test("any JSON value is refused or read", () => {
    const key = fc.constantFrom(
      "id",
      "title",
      "checks",
      "dependsOn",
      "done",
      "status",
      "priority",
      "note",
      "__proto__",
    );
    const item = fc.dictionary(key, fc.oneof(fc.string(), fc.jsonValue({ maxDepth: 2 }), fc.constant({ toString: 1 })));
    const list = fc.dictionary(fc.constantFrom("tasks", "userStories", "issues"), fc.array(item, { maxLength: 2 }));
    fc.assert(
      fc.property(fc.oneof(fc.jsonValue(), list), (value) =>
        expectSound(unlessRefused(() => tasksFromValue(value)) ?? []),
      ),
      fuzzing(40),
    );
  });

  test("any Markdown can be imported and searched for citations", () => {
    const path = fileWith("PROJECT.md", "");
    const seed = `${fixture("spec-kit.md")}## Failed\n### a\n[a](b%zz.md) <http://c.test> (https://d.test/(e)) repo://f`;
    fc.assert(
      fc.property(damaged(seed), (text) => {
        writeFileSync(path, text);
        writeFileSync(`${dirname(path)}/CHANGELOG.md`, text);
        expectSound(importProject(dirname(path)).tasks);
        const urls = citationsIn(text).map(({ url }) => url);
        expect(urls).toEqual([...new Set(urls)].filter(Boolean));
      }),
      fuzzing(40),
    );
  });
});

/** A test's own time-out cannot end a loop that never yields. */
function unlessHung(read) {
  return runInNewContext("read()", { read }, { timeout: 30_000 });
}

function unlessRefused(read) {
  try {
    return unlessHung(read);
  } catch (error) {
    if (error instanceof LongRunError) return undefined;
    throw error;
  }
}

function expectSound(tasks) {
  expect(graphProblem(tasks)).toBeUndefined();
  for (const task of tasks) expect(TaskSpec.parse(task).id).toMatch(/^[\p{L}\p{M}\p{N}_][\p{L}\p{M}\p{N}._-]*$/u);
}
