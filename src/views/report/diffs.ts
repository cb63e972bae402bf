import type { Task } from "../../core/task.js";
import { shorten } from "../../core/text.js";
import type { Run } from "../../store/run.js";
import { gitOf } from "../../engine/checkout.js";

export interface Diff {
  text: string;
  added: number;
  removed: number;
  /** The lines that did not fit. */
  cut: number;
}

const ALL_CHARACTERS = 3_000_000;
const TASK_CHARACTERS = 60_000;
const LINE_CHARACTERS = 500;
const HEADER = /^(index |--- ("?a\/|\/dev\/null)|\+\+\+ ("?b\/|\/dev\/null))/;

const known = new WeakMap<Run, Map<string, Diff>>();

/** Reads the diffs of all tasks with one git process, and only those that are new since the last call. */
export async function diffsOf(run: Run): Promise<(task: Task) => Diff | undefined> {
  const diffs = known.get(run) ?? new Map<string, Diff>();
  known.set(run, diffs);
  const keyOf = ({ work }: Task): string => (work?.files.length ? `${work.base} ${work.tree}` : "");
  const wanted = [...new Set(run.state.tasks.map(keyOf))].filter((key) => key && !diffs.has(key));
  if (wanted.length > 0) {
    const args = ["diff-tree", "--stdin", "-r", "-p", "-M", "--no-color", "--no-ext-diff"];
    // LongRun's own mark in the task file is no part of the work.
    const { tasks } = run.state.options;
    if (tasks && !/^(\/|\.\.\/)/.test(tasks)) args.push("--", `:(top,literal,exclude)${tasks}`);
    const { stdout } = await gitOf(run).try(["-c", "core.bigFileThreshold=16m", ...args], {
      input: `${wanted.join("\n")}\n`,
    });
    const room = Math.min(TASK_CHARACTERS, ALL_CHARACTERS / run.state.tasks.length);
    // Git repeats each pair of trees before its patch, in which no line can look like that.
    const parts = run.redact(`\n${stdout.toString()}`).split(/\n([\da-f]{40,64} [\da-f]{40,64})(?=\n)/);
    for (let at = 1; at < parts.length; at += 2) diffs.set(parts[at]!, diffOf(parts[at + 1]!, room));
  }
  return (task) => diffs.get(keyOf(task));
}

function diffOf(patch: string, room: number): Diff {
  const diff = { text: "", added: 0, removed: 0, cut: 0 };
  let isInHunk = false;
  for (const line of patch.split("\n")) {
    if (/^(diff |@@)/.test(line)) isInHunk = line[0] === "@";
    if (line === "" || (!isInHunk && HEADER.test(line))) continue;
    if (line[0] === "+") diff.added += 1;
    if (line[0] === "-") diff.removed += 1;
    if (diff.text.length > room) diff.cut += 1;
    else diff.text += `${visible(shorten(line.replace(/^diff --git a\/(.+) b\/\1$/, "diff $1"), LINE_CHARACTERS))}\n`;
  }
  return diff;
}

/** A reviewer should see that code holds an escape or a mark that reorders text. */
function visible(line: string): string {
  return line.replace(/\r$/, "").replace(/[^\P{Cc}\t]|[\p{Bidi_Control}\u2028\u2029]/gu, "\ufffd");
}
