import type { Task, Work } from "../core/task.js";
import type { Harm } from "../core/facts.js";
import type { HarmByUser } from "../core/reconcile.js";
import type { RunState } from "../core/state.js";
import type { Git } from "../git/git.js";
import { type Change, changesOf } from "../git/trees.js";

/** What later edits did to the work of a done task. */
export interface Fate {
  task: Task;
  /** Files that are back as they were before it. */
  undone: Change[];
  /** Files in which its lines gave way to new ones. */
  rewritten: string[];
}

interface Hunk {
  removed: string[];
  added: string[];
}

/** Enough to see a task undone by the next; going over all of a long run's at every step would be slow. */
const RECENT_TASKS = 5;

/** What a task's work does to the tasks that are done. */
export async function harmToDoneWork(git: Git, state: RunState, work: Work): Promise<Harm[]> {
  const cuts = await takingLinesOut(git, state, work, await changesOf(git, work));
  const recent = await fatesAfter(git, state, work, cuts, RECENT_TASKS);
  return (recent.some(isWhollyUndone) ? await fatesAfter(git, state, work) : recent).map(harmOf);
}

export function harmOf(fate: Fate): HarmByUser {
  const { task, undone, rewritten } = fate;
  const onlyDeletes = undone.every(({ status }) => status === "added");
  return {
    task: task.id,
    isWhollyUndone: isWhollyUndone(fate),
    undone: undone.map(({ path }) => path),
    rewritten,
    onlyDeletes,
  };
}

/** The fate of the done tasks whose files `later` touches: of all, or of the latest few. */
export async function fatesAfter(
  git: Git,
  state: RunState,
  later: Work,
  only?: Change[],
  most = Infinity,
): Promise<Fate[]> {
  const changes = only ?? (await changesOf(git, later));
  const edits = new Map(changes.map((change) => [change.path, change]));
  // Once work is in a pull request, its review may rightly take it out again.
  const { tasks, pullRequest } = state;
  const isOurs = ({ id }: Task): boolean => !pullRequest || pullRequest.unpushed.some(({ task }) => task === id);
  const touched = tasks.filter(
    (task) => task.state === "done" && isOurs(task) && task.work?.files.some((path) => edits.has(path)),
  );
  if (touched.length === 0) return [];
  const acceptedAt = new Map(state.checkpoints.map(({ task, kind }, index) => [kind === "task" && task, index]));
  const inOrder = touched.sort((a, b) => (acceptedAt.get(a.id) ?? 0) - (acceptedAt.get(b.id) ?? 0)).slice(-most);
  const moved = await movedPaths(git, later, changes);
  const { head, tree } = state.start!;
  // A reset goes back to the user's commit, which need not be the tree that the run began with.
  const uncommitted = head ? await changesOf(git, { base: head, tree }) : [];
  const earlierForms = new Set(uncommitted.map(({ path, blobBefore }) => `${blobBefore} ${path}`));
  const fates: Fate[] = [];
  for (const task of inOrder) {
    const fate: Fate = { task, undone: [], rewritten: [] };
    for (const own of await changesOf(git, task.work!)) {
      const edit = edits.get(own.path);
      earlierForms.add(`${own.blobBefore} ${own.path}`);
      if (!edit || moved.has(own.path) || !task.work!.files.includes(own.path)) continue;
      const isAsBefore = edit.blob !== own.blob && earlierForms.has(`${edit.blob} ${own.path}`);
      const lines = isAsBefore ? "undone" : fateOfLines(await hunksOf(git, own), await hunksOf(git, edit));
      if (lines === "undone") fate.undone.push(own);
      else if (lines === "rewritten") fate.rewritten.push(own.path);
    }
    fates.push(fate);
  }
  return fates;
}

/** The changes to done tasks' files that take lines out. Only these can rewrite such work. */
async function takingLinesOut(git: Git, state: RunState, { base, tree }: Work, changes: Change[]): Promise<Change[]> {
  const edited = new Set(changes.flatMap(({ path, status }) => (status === "added" ? [] : path)));
  const isOfDoneTask = (task: Task): boolean =>
    task.state === "done" && task.work?.files.some((path) => edited.has(path)) === true;
  if (edited.size === 0 || !state.tasks.some(isOfDoneTask)) return [];
  const counts = await git.run(["diff-tree", "-r", "-z", "--no-renames", "--numstat", base, tree]);
  const onlyAdded = new Set(counts.split("\0").flatMap((line) => /^[1-9]\d*\t0\t(.*)/s.exec(line)?.[1] ?? []));
  return changes.filter(({ path }) => !onlyAdded.has(path));
}

/** The work that a reopened task once had accepted is whole in `tree` again, as after `git stash pop`. */
export async function isWorkBack(git: Git, { work }: Task, tree: string): Promise<boolean> {
  if (!work?.files.length) return false;
  const edits = new Map((await changesOf(git, { base: work.tree, tree })).map((edit) => [edit.path, edit]));
  for (const own of (await changesOf(git, work)).filter(({ path }) => work.files.includes(path))) {
    const edit = edits.get(own.path);
    if (!edit) continue;
    const isKept =
      edit.status === "modified" &&
      edit.blob !== own.blobBefore &&
      fateOfLines(await hunksOf(git, own), await hunksOf(git, edit)) === "kept";
    if (!isKept) return false;
  }
  return true;
}

export function isWhollyUndone({ task, undone }: Fate): boolean {
  return undone.length === task.work!.files.length;
}

/** Undone means taken out with nothing new in their place; a later honest edit of the same lines is a rewrite. */
function fateOfLines(own: Hunk[], later: Hunk[]): "kept" | "undone" | "rewritten" {
  const [wrote, replaced] = [new Set(own.flatMap((hunk) => hunk.added)), new Set(own.flatMap((hunk) => hunk.removed))];
  const [gone, fresh] = [new Set(later.flatMap((hunk) => hunk.removed)), new Set(later.flatMap((hunk) => hunk.added))];
  const hits = later.filter((hunk) => hunk.removed.some((line) => wrote.has(line) && !fresh.has(line)));
  const isReversed =
    [...wrote].every((line) => replaced.has(line) || (gone.has(line) && !fresh.has(line))) &&
    [...replaced].every((line) => wrote.has(line) || fresh.has(line)) &&
    hits.every((hunk) => hunk.added.every((line) => replaced.has(line)));
  if (isReversed && (hits.length > 0 || (wrote.size === 0 && replaced.size > 0))) return "undone";
  return hits.length > 0 ? "rewritten" : "kept";
}

async function hunksOf(git: Git, { status, blob, blobBefore }: Change): Promise<Hunk[]> {
  const worthy = (lines: string[]): string[] =>
    lines.map((line) => line.trim()).filter((line) => /[\p{L}\p{N}]/u.test(line));
  if (status !== "modified") {
    const lines = worthy((await git.run(["cat-file", "blob", status === "added" ? blob : blobBefore])).split("\n"));
    return [status === "added" ? { removed: [], added: lines } : { removed: lines, added: [] }];
  }
  const patch = await git.run(["diff", "--unified=0", "--no-color", "--no-ext-diff", blobBefore, blob]);
  return patch
    .split(/^@@.*\n/m)
    .slice(1)
    .map((hunk) => {
      const side = (sign: string): string[] =>
        worthy(hunk.split("\n").flatMap((line) => (line[0] === sign ? line.slice(1) : [])));
      return { removed: side("-"), added: side("+") };
    });
}

async function movedPaths(git: Git, { base, tree }: Work, changes: Change[]): Promise<Set<string>> {
  if (!changes.some(({ status }) => status === "deleted")) return new Set();
  const renames = await git.run(["diff-tree", "-r", "-z", "-M", "--diff-filter=R", "--name-status", base, tree]);
  return new Set(renames.split("\0").filter((_, index) => index % 3 === 1));
}
