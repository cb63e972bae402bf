import type { Work } from "../core/task.js";
import type { Git } from "./git.js";
import { transplant } from "./transplant.js";
import { type Change, changesOf, withChanges } from "./trees.js";

/**
 * `onto` with these edits, file by file and line by line. `clashes` are the files in which both changed the same
 * lines: they are taken whole from the edits or, with `keep`, left as `onto` has them.
 */
export async function overlay(
  git: Git,
  onto: string,
  edits: Work,
  { keep = false } = {},
): Promise<{ tree: string; clashes: string[] }> {
  if (onto === edits.base) return { tree: edits.tree, clashes: [] };
  const theirs = new Map((await changesOf(git, { base: edits.base, tree: onto })).map((one) => [one.path, one]));
  const [taken, clashes]: [Change[], string[]] = [[], []];
  for (const change of await changesOf(git, edits)) {
    const other = theirs.get(change.path);
    const isWhole = !other || other.blob === change.blob;
    const areBothEdits = other?.status === "modified" && change.status === "modified";
    const blob = isWhole
      ? change.blob
      : areBothEdits && (await transplant(git, other.blob, change.blobBefore, change.blob));
    if (!blob) clashes.push(change.path);
    if (blob || !keep) taken.push({ ...change, blob: blob || change.blob });
  }
  return { tree: await withChanges(git, onto, taken), clashes };
}

/** `onto` with these files as they are in `tree`. */
export async function withFilesOf(git: Git, onto: string, tree: string, paths: string[]): Promise<string> {
  if (paths.length === 0) return onto;
  const wanted = new Set(paths);
  const changes = await changesOf(git, { base: onto, tree });
  const taken = changes.filter(({ path }) => wanted.has(path));
  return taken.length === changes.length ? tree : withChanges(git, onto, taken);
}

export function reversed({ base, tree }: Work): Work {
  return { base: tree, tree: base };
}
