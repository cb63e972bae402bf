import { existsSync, mkdirSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import type { Work } from "../core/task.js";
import { type Words, words } from "../core/words/index.js";
import { withLock } from "../system/lock.js";
import { foldersAbove } from "./bulk.js";
import { type Git, privateGit } from "./git.js";
import { IgnoreRules, isRealEnv } from "./ignore-rules.js";
import { overIgnored } from "./ignored.js";
import { sortNewFiles } from "./new-files.js";
import { OwnIndex } from "./own-index.js";
import { changesOf, withChanges } from "./trees.js";

/** What a checkout needs of the run that it works for. */
export interface RunHooks {
  /** Where the run keeps its own files. */
  folder: string;
  /** Keeps a tree from `git gc`, since checks may run for an hour before the state names it. */
  hold(tree: string): Promise<void>;
  savedTrees(): string[];
  notify(notice: Words): void;
  /** A worktree is about to be cleared. */
  beforeClearing(worktree: Checkout): Promise<unknown>;
}

/** What is in a folder and in no tree by LongRun's rules, not by the user's. */
interface LeftOut {
  envFiles: string[];
  bulk: Map<string, string[]>;
  /** The `.git` folders of nested repositories. */
  histories: string[];
}

/** A working folder, seen through an index of our own, so that the user's index and HEAD are never touched. */
export class Checkout {
  readonly git: Git;
  readonly #own: string;
  readonly #index: OwnIndex;
  #run: RunHooks | undefined;
  #rules: IgnoreRules;
  #last: { tree: string; stamp: string } | undefined;
  #bulk: LeftOut["bulk"] = new Map();

  /** A worktree of `source` works for the same run. */
  constructor(
    readonly dir: string,
    readonly gitDir: string,
    readonly env: NodeJS.ProcessEnv,
    source?: Checkout,
  ) {
    this.git = privateGit(dir, gitDir, env);
    this.#own = join(gitDir, "longrun");
    this.#index = new OwnIndex(this.git, gitDir);
    this.#run = source?.run;
    this.#rules = source ? source.#rules : new IgnoreRules(this.git, env, this.#own);
  }

  get run(): RunHooks | undefined {
    return this.#run;
  }

  workFor(run: RunHooks): this {
    if (run.folder !== this.#run?.folder) this.#rules = new IgnoreRules(this.git, this.env, run.folder);
    this.#run = run;
    return this;
  }

  /** The id of a git tree that holds the files as they are now, but for ignored ones and what is `LeftOut`. */
  snapshot({ afresh = false } = {}): Promise<string> {
    return this.#locked(() => {
      if (afresh) this.#index.discard();
      return this.#snapshot();
    });
  }

  /** `tree` with one file as it is now. It spares a look at all the others when `tree` was the last snapshot. */
  snapshotOf(path: string, tree: string): Promise<string> {
    return this.#locked(async () => {
      if (this.#known() !== tree) return this.#snapshot();
      // It fails for a file that is ignored or outside the folder, which no tree holds.
      const { exitCode } = await this.#index.try(["update-index", "--", path]);
      return this.#remember(exitCode === 0 ? await this.#index.run(["write-tree"]) : tree);
    });
  }

  /**
   * Gives the files that differ between `base` and `tree` their form in `tree`, except where that would destroy what no
   * tree holds. It can be repeated after a kill.
   */
  move(work: Work, { isJustSeen = false } = {}): Promise<string> {
    return this.#locked(async () => {
      const now = isJustSeen && this.#known() === work.base ? work.base : await this.#snapshot();
      const wanted = now === work.base ? work.tree : await withChanges(this.git, now, await changesOf(this.git, work));
      const changes = await changesOf(this.git, { base: now, tree: wanted });
      const barred = new Set(overIgnored(this.dir, changes));
      const allowed = changes.filter(({ path }) => !barred.has(path));
      const tree = barred.size > 0 ? await withChanges(this.git, now, allowed) : wanted;
      // Work outside a sparse checkout's patterns is work too.
      if (tree !== now) await this.#index.run(["read-tree", "-u", "--reset", "--no-sparse-checkout", tree]);
      return this.#remember(tree);
    });
  }

  /** What the last snapshot left out: ignored files and folders, and empty folders. Folders end in `/`. */
  unsaved(): Promise<string[]> {
    return this.#locked(() => this.#index.list(["ls-files", "-z", "--others", "--directory"]));
  }

  leftOut(): Promise<LeftOut> {
    return this.#locked(async () => {
      await this.#snapshot();
      const { paths, ignored } = await this.#listAll();
      const folders = new Set(paths.flatMap((path) => foldersAbove(`${path}.`)));
      const histories = [...folders].map((folder) => join(folder, ".git"));
      return {
        envFiles: ignored.filter((path) => isRealEnv(path) && !path.endsWith("/")),
        bulk: this.#bulk,
        histories: histories.filter((path) => existsSync(join(this.dir, path, "HEAD"))),
      };
    });
  }

  /** The tracked files that a sparse checkout keeps off the disk. */
  async sparedFiles(): Promise<string[]> {
    if (!existsSync(join(this.gitDir, "info", "sparse-checkout"))) return [];
    const entries = await this.#locked(() => this.#index.list(["ls-files", "-z", "-t"]));
    return entries.flatMap((entry) => (entry.startsWith("S ") ? entry.slice(2) : []));
  }

  /** For a worktree that we have just checked out: its index holds no surprise. */
  adoptIndex(): void {
    mkdirSync(this.#own, { recursive: true });
    this.#index.copyTheirs();
  }

  /** False for a worktree that git was killed in making. */
  get isLaidOut(): boolean {
    return existsSync(this.#own);
  }

  #locked<T>(work: () => Promise<T>): Promise<T> {
    return withLock(join(this.#own, "checkout.lock"), () => {
      // Under our lock, git's own can only be a killed process's.
      rmSync(`${this.#index.path}.lock`, { force: true });
      return work();
    });
  }

  #known(): string | undefined {
    return this.#last?.stamp === this.#index.stamp ? this.#last.tree : undefined;
  }

  async #remember(tree: string): Promise<string> {
    this.#last = { tree, stamp: this.#index.stamp };
    await this.#run?.hold(tree);
    return tree;
  }

  async #snapshot(): Promise<string> {
    const isFresh = (await this.#index.seed((path) => this.#rules.wasIgnored(path))) || this.#index.stamp === "";
    const { edited, found } = await this.#look();
    const candidates = found.filter((path) => !path.endsWith("/") && !this.#rules.wasIgnored(path));
    const { taken, bulk, notices } = await sortNewFiles(this.dir, candidates, () => this.#savedFiles());
    const changed = [...edited, ...taken];
    if (!isFresh && changed.some(isRuleFile)) {
      // An index keeps a file that has come to be ignored, which a snapshot must not.
      this.#index.discard();
      return this.#snapshot();
    }
    this.#bulk = bulk;
    const known = changed.length === 0 ? this.#known() : undefined;
    if (!known) await this.#add(taken.length === found.length ? "all" : taken);
    const tree = await this.#remember(known ?? (await this.#index.run(["write-tree"])));
    if (this.#run && !this.#rules.knowsStart) await this.#recordStart();
    else {
      const gone = isFresh ? this.#rules.goneFrom(this.dir).map((rules) => words("git.rule-gone", rules)) : [];
      for (const notice of [...gone, ...notices]) this.#run?.notify(notice);
    }
    return tree;
  }

  /** The files of the index that were edited or deleted, and those that it lacks, inside nested repositories too. */
  async #look(opened: string[] = []): Promise<{ edited: string[]; found: string[] }> {
    const listing = ["ls-files", "-z", "-t", "--modified", "--others", "--exclude-standard"];
    const entries = await this.#index.list([...(await this.#rules.options()), ...listing]);
    const [edited, found]: [string[], string[]] = [[], []];
    for (const entry of entries) (entry.startsWith("?") ? found : edited).push(entry.slice(2));
    const nested = found.filter(
      (path) => path.endsWith("/") && !opened.includes(path) && !this.#rules.wasIgnored(path),
    );
    await this.#index.lookInside(nested);
    return nested.length > 0 ? this.#look([...opened, ...nested]) : { edited, found };
  }

  async #add(newFiles: "all" | string[]): Promise<void> {
    const add = ["add", newFiles === "all" ? "--all" : "--update", "--sparse", "--ignore-errors"];
    const { exitCode, stderr } = await this.#index.try([...(await this.#rules.options()), ...add]);
    // Exit 1 is a file that could not be read, which is no reason to lose the rest.
    if (exitCode > 1 || /No space left|failed to insert/.test(stderr))
      throw new Error(`git add failed: ${stderr.trim()}`);
    if (newFiles !== "all") await this.#index.update(["--add", "--remove", "--replace"], newFiles);
  }

  async #savedFiles(): Promise<Set<string> | undefined> {
    const trees = this.#run?.savedTrees() ?? [];
    const lists = await Promise.all(trees.map((tree) => this.git.try(["ls-tree", "-r", "-z", "--name-only", tree])));
    return trees.length > 0 ? new Set(lists.flatMap(({ stdout }) => stdout.toString().split("\0"))) : undefined;
  }

  async #recordStart(): Promise<void> {
    const { paths, ignored } = await this.#listAll();
    this.#rules.recordStart(this.dir, paths.filter(isRuleFile), ignored);
  }

  /** Only `status` tells a folder that is ignored from one that merely holds nothing but ignored files. */
  async #listAll(): Promise<{ paths: string[]; ignored: string[] }> {
    const status = [
      "status",
      "--porcelain",
      "-z",
      "--ignored=matching",
      "-uall",
      "--no-renames",
      "--ignore-submodules",
    ];
    const entries = await this.#index.list(["--no-optional-locks", ...(await this.#rules.options()), ...status]);
    const marked = (mark: string): string[] =>
      entries.flatMap((entry) => (entry.startsWith(mark) ? entry.slice(3) : []));
    const paths = [...(await this.#index.list(["ls-files", "-z"])), ...marked("??")];
    return { paths, ignored: [...marked("!!"), ...marked("??").filter(isRealEnv)] };
  }
}

function isRuleFile(path: string): boolean {
  return basename(path) === ".gitignore";
}
