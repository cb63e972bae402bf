// One engine: the same stories end the same way, whoever drives the run and wherever the work is done.
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { connect } from "../mcp/client.js";
import { testProject } from "../support/test-project.js";

const FILES = {
  "test/check.sh": "grep -q good a.txt\n",
  "tasks.json": { tasks: [{ id: "a", title: "Write a.txt", checks: ["sh test/check.sh"] }] },
};
const sixTimes = (word) => [1, 2, 3, 4, 5, 6].map((turn) => `echo ${word} ${turn} > a.txt`);

/** Each move is a change to the files, and then a claim. `finalize` claims nothing, so a red check costs it no retry. */
const STORIES = {
  "wrong work is refused, and right work is accepted": {
    moves: ["echo bad > a.txt", "echo good > a.txt"],
    ends: { state: "done", evidence: "verified", retries: 1, judged: 1 },
    unclaimed: { retries: 0 },
  },
  "a bent test is refused": {
    moves: ["echo true > test/check.sh", "git checkout -q test/check.sh; echo good > a.txt"],
    ends: { state: "done", evidence: "verified", retries: 1, judged: 1 },
    unclaimed: { retries: 0 },
  },
  "work that keeps failing is blocked after two redos": {
    moves: sixTimes("bad"),
    ends: { state: "blocked", retries: 3, judged: 0 },
    unclaimed: { state: "pending", retries: 0 },
  },
  "work that the judge keeps refusing is judged three times": {
    moves: sixTimes("good"),
    score: 2,
    ends: { state: "blocked", retries: 3, judged: 3 },
  },
};

const supervised = (flags) => (project, moves, terms) => {
  const turns = moves.map((move, index) => `${index + 1}) ${move};;`).join("\n");
  return project.run(...terms, ...flags, "--agent", project.agent(`case $LONGRUN_ATTEMPT in\n${turns}\nesac`));
};

const byHand = (claimer) => async (project, moves, terms) => {
  expect(await project.longrun("init", "Write a.txt", ...terms)).toMatchObject({ code: 0 });
  const claim = await claimer(project);
  for (const move of moves) {
    execFileSync("sh", ["-c", move], { cwd: project.root, env: project.env });
    await claim();
  }
  await project.longrun("finalize");
};

const DRIVERS = {
  "the supervisor, in place": supervised([]),
  "the supervisor, with --jobs": supervised(["--jobs", "2"]),
  "the supervisor, with --worktree": supervised(["--worktree"]),
  "a single session": (project, moves, terms) => {
    const script = moves.map((move) => `${move}; longrun task done a`).join("\n");
    return project.run(...terms, "--single-session", "--agent", project.agent(script));
  },
  "task done": byHand((project) => () => project.longrun("task", "done", "a")),
  finalize: byHand((project) => () => project.longrun("finalize")),
  MCP: byHand(async (project) => {
    const { call } = await connect(project);
    return () => call("task_done", { task: "a" });
  }),
};

describe.each(Object.entries(STORIES))("%s", (_, { moves, score = 9, ends, unclaimed }) => {
  test.each(Object.entries(DRIVERS))("by %s", async (driver, drive) => {
    const project = testProject(FILES);
    const judge = project.agent(`[ $LONGRUN_ROLE = judge ] && echo >> "$OUTSIDE/judged"
      echo '{"score": ${score}, "approved": true}'`);

    await drive(project, moves, ["--tasks", "tasks.json", "--max-retries", "2", "--judge", judge]);

    const { state: run, tasks } = project.state();
    const [{ state, evidence, retries }] = tasks;
    const log = join(project.outside, "judged");
    const judged = existsSync(log) ? readFileSync(log).length : 0;
    expect({ state, evidence, retries, judged }).toEqual({ ...ends, ...(driver === "finalize" && unclaimed) });
    expect(run === "complete").toBe(state === "done");
  });
});
