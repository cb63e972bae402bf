import assert from "node:assert";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { makeProject } from "../../test/support/project.mjs";

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** One row of the table. `limit` is an upper bound, unless `atLeast`. */
export function ratio(name, ours, theirs, limit, { atLeast = false } = {}) {
  const value = ours / theirs;
  return {
    name,
    value: `${value.toFixed(2)}× (${Math.round(ours)} ms / ${Math.round(theirs)} ms)`,
    target: `${atLeast ? "≥" : "≤"} ${limit}×`,
    holds: atLeast ? value >= limit : value <= limit,
  };
}

export async function inProject(files, measure) {
  const project = makeProject(files);
  try {
    return await measure(project);
  } finally {
    await project.remove();
  }
}

/** The milliseconds that a program takes. It must succeed. */
export function timed({ root, env }, [program, ...args], input) {
  const began = performance.now();
  const { status, stderr } = spawnSync(program, args, { cwd: root, env, input, maxBuffer: Infinity });
  assert.equal(status, 0, `${args.join(" ")}: ${stderr}`);
  return performance.now() - began;
}

export const checkOf = (id) => `node -e "require('fs').accessSync('${id}.txt')"`;

/** Writes a task file outside the tree, whose tasks `t1`, `t2`, … each ask for a file. */
export function taskFile({ outside }, count, check = checkOf) {
  const ids = Array.from({ length: count }, (_, index) => `t${index + 1}`);
  const path = join(outside, `tasks-${count}.json`);
  writeFileSync(
    path,
    JSON.stringify({ tasks: ids.map((id) => ({ id, title: `Create ${id}.txt`, checks: [check(id)] })) }),
  );
  return path;
}

/** The command of a Node agent that reads its brief, notes when it started, and does its task after `workMs`. */
export function nodeAgent({ outside }, workMs = 0) {
  const path = join(outside, "agent.cjs");
  writeFileSync(
    path,
    `const fs = require("node:fs");
    fs.appendFileSync(process.env.OUTSIDE + "/starts", performance.timeOrigin + "\\n");
    fs.readFileSync(0);
    setTimeout(() => fs.writeFileSync(process.env.LONGRUN_TASK_ID + ".txt", process.env.LONGRUN_TASK_ID), ${workMs});`,
  );
  return `node '${path}'`;
}

/** The milliseconds from each session's start to the next. */
export function gaps({ outside }) {
  const starts = readFileSync(join(outside, "starts"), "utf8").trim().split("\n").map(Number);
  return starts.slice(1).map((start, index) => start - starts[index]);
}

export async function runToEnd(project, ...args) {
  const began = performance.now();
  const { code, stdout, stderr } = await project.run(...args);
  assert.equal(code, 0, stdout + stderr);
  return performance.now() - began;
}
