import type { Task, Work } from "../../core/task.js";
import { shorten } from "../../core/text.js";
import type { Git } from "../../git/git.js";
import type { Run } from "../../store/run.js";

export interface FileDiff {
  path: string;
  /** Its name before a rename. */
  from?: string;
  change?: "new" | "deleted" | "binary";
  added: number;
  removed: number;
  text: string;
  /** The lines that did not fit. */
  cut: number;
}

/** One piece of a task's work. It has no files when git no longer has its trees. */
export interface Diff {
  isAccepted: boolean;
  files?: FileDiff[];
}

/** The files of one diff share `room` characters. */
export interface DiffSource {
  git: Git;
  room: number;
}

const LINE_CHARACTERS = 500;
/** By how a line of the patch's header opens. */
const CHANGES = [
  ["Binary ", "binary"],
  ["new file", "new"],
  ["deleted file", "deleted"],
] as const;

const known = new WeakMap<Run, Map<string, FileDiff[]>>();

/** Reads the diffs of all tasks with one git process, and only those that are new since the last call. */
export async function diffsOf(run: Run, { git, room }: DiffSource): Promise<(task: Task) => Diff[]> {
  const diffs = known.get(run) ?? new Map<string, FileDiff[]>();
  known.set(run, diffs);
  const keys = run.state.tasks.flatMap((task) => worksOf(task).map(keyOf));
  const wanted = [...new Set(keys)].filter((key) => !diffs.has(key));
  if (wanted.length > 0) {
    const args = ["diff-tree", "--stdin", "-r", "-p", "-M", "--no-color", "--no-ext-diff"];
    // LongRun's own mark in the task file is no part of the work.
    const { tasks } = run.state.options;
    if (tasks && !/^(\/|\.\.\/)/.test(tasks)) args.push("--", `:(top,literal,exclude)${tasks}`);
    const settings = ["-c", "core.bigFileThreshold=16m", "-c", "core.quotePath=false"];
    const { stdout } = await git.try([...settings, ...args], { input: `${wanted.join("\n")}\n` });
    // Git repeats each pair of trees before its patch, in which no line can look like that.
    const parts = run.redact(`\n${stdout.toString()}`).split(/\n([\da-f]{40,64} [\da-f]{40,64})(?=\n)/);
    for (let at = 1; at < parts.length; at += 2) diffs.set(parts[at]!, filesIn(parts[at + 1]!, room));
  }
  return (task) =>
    worksOf(task)
      .map((work) => ({ isAccepted: work.isAccepted, files: diffs.get(keyOf(work)) }))
      .filter(({ files }) => files?.length !== 0);
}

function worksOf({ work, history, openWork }: Task): (Work & { isAccepted: boolean })[] {
  const accepted = (history ?? (work ? [work] : [])).map((one) => ({ ...one, isAccepted: true }));
  const open = openWork ? [{ ...openWork, isAccepted: false }] : [];
  return [...accepted, ...open].filter(({ base, tree }) => base !== tree);
}

function keyOf({ base, tree }: Work): string {
  return `${base} ${tree}`;
}

/** The smallest file comes first to the room, so that one huge file hides no other. */
function filesIn(patch: string, room: number): FileDiff[] {
  const parts = patch.split("\ndiff --git ").slice(1);
  const files: FileDiff[] = [];
  const bySize = [...parts.entries()].sort(([, one], [, other]) => one.length - other.length);
  for (const [done, [index, part]] of bySize.entries()) {
    files[index] = fileIn(part, room / (parts.length - done));
    room -= files[index].text.length;
  }
  return files;
}

function fileIn(part: string, room: number): FileDiff {
  const lines = part.replace(/\n$/, "").split("\n");
  const firstHunk = lines.findIndex((line) => line.startsWith("@@"));
  const header = lines.splice(0, firstHunk < 0 ? lines.length : firstHunk);
  const after = (start: string) => header.find((line) => line.startsWith(start))?.slice(start.length);
  const path = after("rename to ") ?? /^"?a\/(.+?)"? "?b\/\1"?$/s.exec(header[0]!)?.[1] ?? header[0]!;
  const from = after("rename from ");
  const change = CHANGES.find(([opening]) => after(opening))?.[1];
  const file: FileDiff = {
    path: visible(path),
    from: from && visible(from),
    change,
    added: 0,
    removed: 0,
    text: "",
    cut: 0,
  };
  for (const line of [...header.filter((one) => /^(old|new) mode /.test(one)), ...lines]) {
    if (line[0] === "+") file.added += 1;
    if (line[0] === "-") file.removed += 1;
    if (file.text.length >= room) file.cut += 1;
    else file.text += `${visible(shorten(line, LINE_CHARACTERS))}\n`;
  }
  return file;
}

/** A reviewer should see that code holds an escape or a mark that reorders text. */
function visible(line: string): string {
  return line.replace(/\r$/, "").replace(/[^\P{Cc}\t]|[\p{Bidi_Control}\u2028\u2029]/gu, "\ufffd");
}
