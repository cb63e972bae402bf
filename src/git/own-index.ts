import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { namesIn, stampOf } from "../system/files.js";
import { copyIndex, type Git, type GitResult } from "./git.js";

/** LongRun's index of a working folder. Whoever uses it holds the checkout's lock. */
export class OwnIndex {
  readonly path: string;
  #seededFrom: string | undefined;

  constructor(
    readonly git: Git,
    readonly gitDir: string,
  ) {
    this.path = join(gitDir, "longrun", "index");
  }

  get stamp(): string {
    return stampOf(this.path);
  }

  run(args: string[], input?: string): Promise<string> {
    return this.git.run(args, { env: { GIT_INDEX_FILE: this.path }, input });
  }

  try(args: string[]): Promise<GitResult> {
    return this.git.try(args, { env: { GIT_INDEX_FILE: this.path } });
  }

  /** For a command with `-z`. */
  async list(args: string[]): Promise<string[]> {
    return (await this.run(args)).split("\0").filter(Boolean);
  }

  async update(flags: string[], paths: string[]): Promise<void> {
    if (paths.length > 0) await this.run(["update-index", ...flags, "-z", "--stdin"], paths.join("\0"));
  }

  discard(): void {
    rmSync(this.path, { force: true });
  }

  /** The user's index knows which ignored files are tracked, and spares us reading the unchanged ones. True if it was taken anew. */
  async seed(isUnwanted: (path: string) => boolean): Promise<boolean> {
    if (!this.copyTheirs()) return false;
    const entries = await this.list(["ls-files", "-z", "--stage", "-v"]);
    const pathsOf = (pattern: RegExp): string[] =>
      entries.filter((entry) => pattern.test(entry)).map((entry) => entry.slice(entry.indexOf("\t") + 1));
    await this.lookInside(pathsOf(/^. 160000/).filter((path) => namesIn(join(this.git.dir, path)).length > 0));
    // A file that git was told to overlook is still part of the work.
    const overlooked = pathsOf(/^[a-zS] 1[02]/).filter((path) => existsSync(join(this.git.dir, path)));
    for (const flag of ["--no-assume-unchanged", "--no-skip-worktree"]) await this.update([flag], overlooked);
    await this.update(["--force-remove"], pathsOf(/^/).filter(isUnwanted));
    return true;
  }

  /** False if our copy is up to date. */
  copyTheirs(): boolean {
    const theirs = join(this.gitDir, "index");
    const stamp = stampOf(theirs);
    if (stamp === "" || (stamp === this.#seededFrom && existsSync(this.path))) return false;
    copyIndex(theirs, this.path);
    this.#seededFrom = stamp;
    return true;
  }

  /** Git sees a submodule or nested repository as one entry, unless the index has a path below it. */
  async lookInside(repositories: string[]): Promise<void> {
    if (repositories.length === 0) return;
    const blob = await this.git.run(["hash-object", "-w", "--stdin"], { input: "" });
    const input = repositories.map((path) => `100644 ${blob}\t${join(path, ".longrun-placeholder")}\0`).join("");
    await this.run(["update-index", "-z", "--index-info"], input);
  }
}
