import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Work } from "../core/task.js";
import type { Git, GitCall } from "./git.js";

// Git trees are how LongRun speaks of code. Nothing here touches a working folder.

export interface Change {
  path: string;
  status: "added" | "modified" | "deleted";
  /** The file as it is afterwards; all zeros when it is deleted. */
  mode: string;
  blob: string;
  modeBefore: string;
  blobBefore: string;
}

const RECENT_DIFFS = 4;
const recent = new Map<string, Promise<Change[]>>();

/** Objects never change, so the last few answers are kept. Name them by id, not by ref. */
export async function changesOf(git: Git, { base, tree }: Work): Promise<Change[]> {
  if (base === tree) return [];
  const key = `${git.dir} ${base} ${tree}`;
  if (!recent.has(key)) {
    const asked = git.run(["diff-tree", "-r", "-z", "--no-renames", base, tree]).then(parseChanges);
    asked.catch(() => recent.delete(key));
    recent.set(key, asked);
    if (recent.size > RECENT_DIFFS) recent.delete(recent.keys().next().value!);
  }
  return [...(await recent.get(key)!)];
}

/** From git's raw diff format, with `-z`. */
export function parseChanges(raw: string): Change[] {
  // oxlint-disable-next-line no-control-regex
  return [...raw.matchAll(/:(\d+) (\d+) (\w+) (\w+) (\w)\0([^\0]+)\0/g)].map(
    ([, modeBefore, mode, blobBefore, blob, letter, path]) => ({
      path: path!,
      status: letter === "A" ? "added" : letter === "D" ? "deleted" : "modified",
      mode: mode!,
      blob: blob!,
      modeBefore: modeBefore!,
      blobBefore: blobBefore!,
    }),
  );
}

export function patchOf(git: Git, { base, tree }: Work, ...options: string[]): Promise<string> {
  return git.run(["diff-tree", "-r", "-p", "-M", "--no-color", "--no-ext-diff", base, tree, ...options]);
}

export async function readFileAt(git: Git, tree: string, path: string): Promise<Buffer | undefined> {
  const { exitCode, stdout } = await git.try(["cat-file", "blob", `${tree}:${path}`]);
  return exitCode === 0 ? stdout : undefined;
}

/** `tree` with these files as the changes leave them. */
export async function withChanges(git: Git, tree: string, changes: Change[]): Promise<string> {
  if (changes.length === 0) return tree;
  return withSpareIndex(async (call) => {
    await git.run(["read-tree", tree], call);
    await setInIndex(git, changes, call);
    return git.run(["write-tree"], call);
  });
}

async function withSpareIndex<T>(work: (call: GitCall) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "longrun-"));
  try {
    return await work({ env: { GIT_INDEX_FILE: join(folder, "index") } });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export async function setInIndex(git: Git, changes: Change[], call: GitCall = {}): Promise<void> {
  const input = changes.map(({ mode, blob, path }) => `${mode} ${blob}\t${path}\0`).join("");
  await git.run(["update-index", "-z", "--index-info"], { ...call, input });
}

/** The empty tree, before the first commit. */
export async function treeOfHead(git: Git): Promise<string> {
  const { stdout } = await git.try(["rev-parse", "--quiet", "--verify", "HEAD^{tree}"]);
  return stdout.toString().trim() || git.run(["mktree"]);
}

export function commitOf(git: Git, tree: string, parent: string | null, message = "LongRun"): Promise<string> {
  return git.run(["commit-tree", tree, ...(parent ? ["-p", parent] : []), "-m", message]);
}

/** The work laid over another tree, or the files on which the two disagree. */
export async function merge(
  git: Git,
  onto: string,
  { base, tree }: Work,
): Promise<{ tree: string } | { conflicts: string[] }> {
  if (onto === base || onto === tree) return { tree };
  if (base === tree) return { tree: onto };
  // Sides that changed different files, as most do, merge in half the calls.
  const plain = await withSpareIndex(async (call) => {
    await git.run(["read-tree", "-m", "-i", "--aggressive", base, onto, tree], call);
    return git.try(["write-tree"], call);
  });
  if (plain.exitCode === 0) return { tree: plain.stdout.toString().trim() };
  const parent = await commitOf(git, base, null);
  const sides = await Promise.all([onto, tree].map((side) => commitOf(git, side, parent)));
  const { exitCode, stdout, stderr } = await git.try([
    "merge-tree",
    "--write-tree",
    "--name-only",
    "--no-messages",
    "-z",
    ...sides,
  ]);
  const [merged, ...conflicts] = stdout.toString().split("\0").filter(Boolean);
  if (exitCode > 1 || !merged) throw new Error(`git merge-tree failed (it needs git 2.38 or later): ${stderr.trim()}`);
  // A file that meets a folder of the same name is listed with its side's commit.
  const named = conflicts.map((path) => path.replace(new RegExp(`~(${sides.join("|")})$`), ""));
  return exitCode === 0 ? { tree: merged } : { conflicts: named };
}
