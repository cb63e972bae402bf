import { closeSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Checkout } from "../git/checkout.js";
import { Git } from "../git/git.js";
import { type Change, withChanges } from "../git/trees.js";
import { layOut, removeWorktree } from "../git/worktree.js";
import { shortDigest } from "../system/digest.js";
import { namesIn } from "../system/files.js";
import { tryLock, withLock } from "../system/lock.js";
import { endProcessesOf } from "../system/process.js";
import type { Job } from "./protocol.js";
import { Remote } from "./remote.js";

/** A worktree that attempts use one after another. `--setup` has been run in it for the run that `readyFor` names. */
export interface Slot {
  dir: string;
  isFree: boolean;
  readyFor?: string;
  /** What `--setup` changed that git does not ignore. */
  bySetup: Change[];
}

/** A worker's own folder: a clone for each remote, and their worktrees. */
export class Clones {
  readonly #clones = new Map<string, Clone>();
  /** Marks the processes that the worker starts. */
  readonly owner: string;

  private constructor(
    readonly dir: string,
    readonly env: NodeJS.ProcessEnv,
  ) {
    this.owner = shortDigest(dir);
  }

  /** Takes the first folder that no living worker has, and ends whatever the dead ones left running. */
  static async claim(home: string, env: NodeJS.ProcessEnv): Promise<Clones> {
    const count = namesIn(join(home, "fleet")).length;
    mkdirSync(join(home, "fleet"), { recursive: true });
    let mine: Clones | undefined;
    for (let number = 1; !mine || number <= count; number++) {
      const dir = join(home, "fleet", `worker-${number}`);
      const lock = tryLock(join(dir, "lock"));
      if (lock === undefined) continue;
      await endProcessesOf(shortDigest(dir));
      if (mine) closeSync(lock);
      mine ??= new Clones(dir, env);
    }
    return mine;
  }

  of(url: string): Clone {
    if (!this.#clones.has(url)) this.#clones.set(url, new Clone(join(this.dir, shortDigest(url)), url, this.env));
    return this.#clones.get(url)!;
  }
}

export class Clone {
  readonly remote: Remote;
  readonly #source: Checkout;
  readonly #slots: Slot[] = [];
  #isOpen = false;
  #fetched: string | undefined;

  constructor(
    readonly dir: string,
    url: string,
    env: NodeJS.ProcessEnv,
  ) {
    this.#source = new Checkout(join(dir, "clone"), join(dir, "clone", ".git"), env);
    this.remote = new Remote(this.#source.git, url);
  }

  fetch({ start }: Job, signal: AbortSignal): Promise<void> {
    return withLock(join(this.dir, "fetch.lock"), async () => {
      if (!this.#isOpen) await this.#open(start.commit.length === 64 ? "sha256" : "sha1");
      if (this.#fetched !== start.commit) await this.remote.fetch(`+${start.ref}:refs/longrun/start`, signal);
      this.#fetched = start.commit;
    });
  }

  takeSlot(readyFor: string): Slot {
    const free = this.#slots.filter((slot) => slot.isFree);
    const slot = free.find((one) => one.readyFor === readyFor) ?? free[0];
    if (slot) return Object.assign(slot, { isFree: false });
    this.#slots.push({ dir: join(this.dir, `job-${this.#slots.length + 1}`), isFree: false, bySetup: [] });
    return this.#slots.at(-1)!;
  }

  /** What another run installed or left there is no part of this one. */
  async layOut(slot: Slot, tree: string, readyFor: string): Promise<Checkout> {
    if (slot.readyFor !== readyFor) {
      Object.assign(slot, { readyFor: undefined, bySetup: [] });
      await removeWorktree(this.#source, slot.dir);
    }
    const added = slot.bySetup.filter(({ status }) => status === "added");
    return layOut(this.#source, slot.dir, await withChanges(this.#source.git, tree, added));
  }

  async #open(hash: string): Promise<void> {
    const { dir, gitDir, env, git } = this.#source;
    mkdirSync(dir, { recursive: true });
    await new Git(dir, env).run(["init", "--quiet", "--template=", `--object-format=${hash}`, "."]);
    // A worker that was killed in a fetch leaves this behind.
    rmSync(join(gitDir, "refs/longrun/start.lock"), { force: true });
    await git.try(["-c", "gc.auto=2000", "-c", "gc.autoDetach=false", "gc", "--auto", "--quiet"]);
    this.#isOpen = true;
  }
}
