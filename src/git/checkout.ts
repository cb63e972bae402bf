import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Work } from "../core/task.js";
import { namesIn, readIfThere, stampOf } from "../system/files.js";
import { withLock } from "../system/lock.js";
import { copyIndex, type Git, type GitCall, privateGit } from "./git.js";
import { changesOf, withChanges } from "./trees.js";

const NEVER_SAVED = ["node_modules", ".venv", ".env*", ".longrun", ".longrun-*.tmp", "__pycache__", ".pytest_cache"];
const NESTED = /adding embedded git repository: (.+)|error: '(.+)\/' does not have a commit checked out/g;

/** A working folder, seen through an index of our own, so that the user's index and HEAD are never touched. */
export class Checkout {
  readonly git: Git;
  readonly #own: string;
  readonly #index: GitCall & { env: { GIT_INDEX_FILE: string } };
  #excludes: Promise<string> | undefined;
  #seededFrom: string | undefined;
  #last: { tree: string; stamp: string } | undefined;

  constructor(
    readonly dir: string,
    readonly gitDir: string,
    readonly env: NodeJS.ProcessEnv,
  ) {
    this.git = privateGit(dir, gitDir, env);
    this.#own = join(gitDir, "longrun");
    this.#index = { env: { GIT_INDEX_FILE: join(this.#own, "index") } };
  }

  /** The id of a git tree that holds the files as they are now, but for ignored ones. */
  snapshot({ afresh = false } = {}): Promise<string> {
    return this.#locked(() => {
      if (afresh) rmSync(this.#index.env.GIT_INDEX_FILE, { force: true });
      return this.#snapshot();
    });
  }

  /** `tree` with one file as it is now. It spares a look at all the others when `tree` was the last snapshot. */
  snapshotOf(path: string, tree: string): Promise<string> {
    return this.#locked(async () => {
      const index = this.#index.env.GIT_INDEX_FILE;
      if (this.#last?.tree !== tree || this.#last.stamp !== stampOf(index)) return this.#snapshot();
      // It fails for a file that is ignored or outside the folder, which no tree holds.
      const { exitCode } = await this.git.try(["update-index", "--", path], this.#index);
      const now = exitCode === 0 ? await this.git.run(["write-tree"], this.#index) : tree;
      this.#last = { tree: now, stamp: stampOf(index) };
      return now;
    });
  }

  /** Gives the files that differ between `base` and `tree` their form in `tree`. It can be repeated after a kill. */
  move(work: Work, { isJustSeen = false } = {}): Promise<string> {
    return this.#locked(async () => {
      const isKnown = this.#last?.tree === work.base && this.#last.stamp === stampOf(this.#index.env.GIT_INDEX_FILE);
      const now = isJustSeen && isKnown ? work.base : await this.#snapshot();
      const tree = now === work.base ? work.tree : await withChanges(this.git, now, await changesOf(this.git, work));
      // Work outside a sparse checkout's patterns is work too.
      if (tree !== now) await this.git.run(["read-tree", "-u", "--reset", "--no-sparse-checkout", tree], this.#index);
      this.#last = { tree, stamp: stampOf(this.#index.env.GIT_INDEX_FILE) };
      return tree;
    });
  }

  /** What the last snapshot left out: ignored files and folders, and empty folders. Folders end in `/`. */
  async unsaved(): Promise<string[]> {
    const paths = await this.#locked(() => this.git.run(["ls-files", "-z", "--others", "--directory"], this.#index));
    return paths.split("\0").filter(Boolean);
  }

  /** The tracked files that a sparse checkout keeps off the disk. */
  async sparedFiles(): Promise<string[]> {
    if (!existsSync(join(this.gitDir, "info", "sparse-checkout"))) return [];
    const entries = await this.#locked(() => this.git.run(["ls-files", "-z", "-t"], this.#index));
    return entries.split("\0").flatMap((entry) => (entry.startsWith("S ") ? entry.slice(2) : []));
  }

  /** For a worktree of `source` that we have just checked out: its index and settings hold no surprise. */
  follow(source: Checkout): void {
    mkdirSync(this.#own, { recursive: true });
    this.#excludes = source.#excludes;
    this.#copyIndex();
  }

  #locked<T>(work: () => Promise<T>): Promise<T> {
    return withLock(join(this.#own, "checkout.lock"), () => {
      // Under our lock, git's own can only be a killed process's.
      rmSync(join(this.#own, "index.lock"), { force: true });
      return work();
    });
  }

  async #snapshot(): Promise<string> {
    const index = this.#index.env.GIT_INDEX_FILE;
    const isFresh = (await this.#seed()) || !existsSync(index);
    const known = this.#last?.stamp === stampOf(index) ? this.#last.tree : undefined;
    const changed = await this.#addAll();
    if (!isFresh && /\.gitignore'$/m.test(changed)) {
      // An index keeps a file that has come to be ignored, which a snapshot must not.
      rmSync(index);
      return this.#snapshot();
    }
    const tree = known && !changed ? known : await this.git.run(["write-tree"], this.#index);
    this.#last = { tree, stamp: stampOf(index) };
    return tree;
  }

  /** What changed, a line for each file. */
  async #addAll(opened: string[] = []): Promise<string> {
    const excludes = `core.excludesFile=${await (this.#excludes ??= this.#writeExcludes())}`;
    const add = ["-c", excludes, "add", "--all", "--sparse", "--verbose", "--ignore-errors", "--warn-embedded-repo"];
    const { exitCode, stdout, stderr } = await this.git.try(add, this.#index);
    const nested = [...stderr.matchAll(NESTED)]
      .map((match) => (match[1] ?? match[2])!)
      .filter((path) => !opened.includes(path));
    if (nested.length > 0) {
      await this.#lookInside(nested);
      return `${String(stdout)}\n${await this.#addAll([...opened, ...nested])}`;
    }
    // Exit 1 is a file that could not be read, which is no reason to lose the rest.
    if (exitCode > 1 || /No space left|failed to insert/.test(stderr))
      throw new Error(`git add failed: ${stderr.trim()}`);
    return String(stdout);
  }

  /** Git sees a submodule or nested repository as one entry, unless the index has a path below it. */
  async #lookInside(repositories: string[]): Promise<void> {
    const blob = await this.git.run(["hash-object", "-w", "--stdin"], { input: "" });
    const input = repositories.map((path) => `100644 ${blob}\t${path}/.longrun-placeholder\0`).join("");
    await this.git.run(["update-index", "-z", "--index-info"], { ...this.#index, input });
  }

  /** The user's index knows which ignored files are tracked, and spares us reading the unchanged ones. True if it was taken anew. */
  async #seed(): Promise<boolean> {
    if (!this.#copyIndex()) return false;
    const entries = (await this.git.run(["ls-files", "-z", "--stage", "-v"], this.#index)).split("\0");
    const pathsOf = (pattern: RegExp): string[] =>
      entries.filter((entry) => pattern.test(entry)).map((entry) => entry.slice(entry.indexOf("\t") + 1));
    const submodules = pathsOf(/^. 160000/).filter((path) => namesIn(join(this.dir, path)).length > 0);
    if (submodules.length > 0) await this.#lookInside(submodules);
    // A file that git was told to overlook is still part of the work.
    const overlooked = pathsOf(/^[a-zS] 1[02]/).filter((path) => existsSync(join(this.dir, path)));
    for (const flag of overlooked.length > 0 ? ["--no-assume-unchanged", "--no-skip-worktree"] : []) {
      await this.git.run(["update-index", flag, "-z", "--stdin"], { ...this.#index, input: overlooked.join("\0") });
    }
    return true;
  }

  /** False if our copy is up to date. */
  #copyIndex(): boolean {
    const [theirs, ours] = [join(this.gitDir, "index"), this.#index.env.GIT_INDEX_FILE];
    const stamp = stampOf(theirs);
    if (stamp === "" || (stamp === this.#seededFrom && existsSync(ours))) return false;
    copyIndex(theirs, ours);
    this.#seededFrom = stamp;
    return true;
  }

  async #writeExcludes(): Promise<string> {
    const { stdout } = await this.git.try(["config", "--path", "core.excludesFile"]);
    const usual = join(this.env.XDG_CONFIG_HOME || join(this.env.HOME ?? "", ".config"), "git", "ignore");
    const path = join(this.#own, "excludes");
    mkdirSync(this.#own, { recursive: true });
    writeFileSync(path, [readIfThere(stdout.toString().trim() || usual) ?? "", ...NEVER_SAVED, ""].join("\n"));
    return path;
  }
}
