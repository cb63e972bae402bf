import {
  constants,
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { commonDirOf, gitDirOf } from "../store/workspace.js";
import { namesIn, readIfThere } from "../system/files.js";
import { withLock } from "../system/lock.js";
import { Checkout } from "./checkout.js";
import { headOf } from "./git.js";
import { ENV_SAMPLES } from "./ignore-rules.js";
import { commitOf } from "./trees.js";

const LEFT_OUT = /^(\.git|\.longrun|__pycache__|\.\w+_cache|\.cache|\.gradle|\.tox|target|coverage)$/;
const TOOL_CACHES = /^\.(vite|vite-temp|cache|tmp)$/;
const BUILT = /^(dist|build|out|lib|bin|obj)$/;
const COPIED_UP_TO_BYTES = 1_000_000;
const LENT = [
  "node_modules",
  ".venv",
  ".env",
  ".envrc",
  ".env[._-]*",
  ...ENV_SAMPLES.map((end) => `!.env*[._-]${end}`),
];

type Filter = (name: string) => boolean;

const lastCommits = new WeakMap<Checkout, { tree: string; commit: Promise<string> }>();

export function existingWorktree(source: Checkout, dir: string): Checkout | undefined {
  const gitDir = gitDirOf(dir) ?? relink(source, dir);
  return gitDir ? new Checkout(dir, gitDir, source.env, source) : undefined;
}

/** A worktree at `dir` that holds exactly `tree`. One that is there already is reused, with its ignored files. */
export async function layOut(source: Checkout, dir: string, tree: string): Promise<Checkout> {
  const commit = await commitFor(source, tree);
  const isNew = !gitDirOf(dir);
  if (isNew) {
    if (existsSync(dir)) await removeWorktree(source, dir);
    // The folder is the first thing to be made and the last to go, so that it leads to whatever a kill leaves.
    mkdirSync(dir, { recursive: true });
    const add = ["worktree", "add", "--force", "--force", "--detach", "--no-checkout", dir, commit];
    await oneAtATime(source, () => source.git.run(add));
  }
  const worktree = existingWorktree(source, dir)!;
  for (const lock of ["index.lock", "HEAD.lock"]) rmSync(join(worktree.gitDir, lock), { force: true });
  if (!isNew && worktree.isLaidOut) await source.run?.beforeClearing(worktree);
  await worktree.git.run(["checkout", "--quiet", "--force", "--detach", commit]);
  if (!isNew) await worktree.git.run(["clean", "-ffdq", ...LENT.map((name) => `--exclude=${name}`)]);
  worktree.adoptIndex();
  await addBeyondPatterns(source, worktree);
  return worktree;
}

/** A worktree inherits a sparse checkout's patterns, which know nothing of files that the work made outside them. */
async function addBeyondPatterns(source: Checkout, worktree: Checkout): Promise<void> {
  const spared = new Set(await source.sparedFiles());
  const input = (await worktree.sparedFiles()).filter((path) => !spared.has(path)).join("\0");
  if (input === "") return;
  await worktree.git.run(["update-index", "--no-skip-worktree", "-z", "--stdin"], { input });
  await worktree.git.run(["checkout-index", "--force", "--index", "-z", "--stdin"], { input });
  worktree.adoptIndex();
}

/** Puts what git does not carry (installed dependencies, `.env`, generated files) at hand in a worktree. */
export async function lendUnsaved(source: Checkout, worktree: Checkout, only?: Filter): Promise<void> {
  lend(source, worktree, await source.unsaved(), only);
}

export function lend(source: Checkout, worktree: Checkout, paths: string[], only: Filter = () => true): void {
  // By this time, a copy that nobody wrote to is told from one that has to be rescued.
  const lentAt = lstatSync(join(worktree.dir, ".git")).mtimeMs / 1000;
  for (const path of paths) {
    const [from, to] = [join(source.dir, path), join(worktree.dir, path)].map((full) => full.replace(/\/$/, "")) as [
      string,
      string,
    ];
    const name = basename(from);
    const stats = lstatSync(from, { throwIfNoEntry: false });
    if (!stats || LEFT_OUT.test(name) || !only(name) || lstatSync(to, { throwIfNoEntry: false })) continue;
    mkdirSync(dirname(to), { recursive: true });
    const isCopied = stats.isDirectory() ? BUILT.test(name) : stats.isFile() && stats.size <= COPIED_UP_TO_BYTES;
    // A build writes to these, and must not write into the user's.
    if (isCopied) cpSync(from, to, { recursive: true, verbatimSymlinks: true, mode: constants.COPYFILE_FICLONE });
    else if (stats.isDirectory()) mirror(from, to);
    else symlinkSync(from, to);
    if (isCopied && stats.isFile()) utimesSync(to, lentAt, lentAt);
  }
}

/** Git itself cannot remove, or even list, one that it was killed in making. */
export async function removeWorktree(source: Checkout, dir: string): Promise<void> {
  // Only a worktree's HEAD keeps that commit from `git gc`.
  lastCommits.delete(source);
  await oneAtATime(source, async () => {
    for (const record of recordsNamedLike(source, dir)) {
      if (isRecordOf(dir, record) ?? true) rmSync(record, { recursive: true, force: true });
    }
  });
  rmSync(dir, { recursive: true, force: true });
}

/** A worktree names its repository by a path, which is wrong once the workspace has been moved. */
function relink(source: Checkout, dir: string): string | undefined {
  const link = join(dir, ".git");
  const record = readIfThere(link) && recordsNamedLike(source, dir).find((one) => isRecordOf(dir, one));
  if (record) writeFileSync(link, `gitdir: ${record}\n`);
  return gitDirOf(dir);
}

/** Git's record of a worktree has the folder's name, and a number if that is taken. */
function recordsNamedLike({ gitDir }: Checkout, dir: string): string[] {
  const [folder, name] = [join(commonDirOf(gitDir), "worktrees"), basename(dir)];
  const fits = (record: string): boolean => record.startsWith(name) && /^\d*$/.test(record.slice(name.length));
  return namesIn(folder).flatMap((record) => (fits(record) ? join(folder, record) : []));
}

/** Nothing, if the record is half made and names no folder. */
function isRecordOf(dir: string, record: string): boolean | undefined {
  const link = readIfThere(join(record, "gitdir"))?.trim();
  return link ? existsSync(dir) && resolve(record, link) === join(realpathSync(dir), ".git") : undefined;
}

// Git stumbles over a worktree that another command is half-way through making.
function oneAtATime<T>(source: Checkout, change: () => Promise<T>): Promise<T> {
  return withLock(join(commonDirOf(source.gitDir), "longrun", "worktrees.lock"), change);
}

/** On top of the user's commit, so that an agent finds the history. Jobs that start together share it. */
function commitFor(source: Checkout, tree: string): Promise<string> {
  const last = lastCommits.get(source);
  if (last?.tree === tree) return last.commit;
  const commit = headOf(source.git).then((head) => commitOf(source.git, tree, head, "Work so far"));
  lastCommits.set(source, { tree, commit });
  return commit;
}

/** A real folder of links, so that ignore rules still match it, and a monorepo's relative links lead to this worktree. */
function mirror(from: string, to: string): void {
  mkdirSync(to, { recursive: true });
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    const [source, target] = [join(from, entry.name), join(to, entry.name)];
    if ((basename(from) === "node_modules" ? TOOL_CACHES : LEFT_OUT).test(entry.name)) continue;
    // An install rewrites these, and must not rewrite the user's.
    if (entry.isDirectory() && /^(@|\.bin$)/.test(entry.name)) mirror(source, target);
    else if (entry.isFile() && entry.name.startsWith(".")) cpSync(source, target);
    else if (!existsSync(target)) symlinkSync(entry.isSymbolicLink() ? readlinkSync(source) : source, target);
  }
}
