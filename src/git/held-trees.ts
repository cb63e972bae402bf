import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { RunFolder } from "../store/run-folder.js";
import { commonDirOf } from "../store/workspace.js";
import { readIfThere } from "../system/files.js";
import { withLock } from "../system/lock.js";
import { type Git, privateGit } from "./git.js";

/** Every tree that a run names stands under one of these keys, alone or in a list. */
const NAMED = /"(?:tree|base|from|original|latest|enteredOn|applied|seen)": ?(\[[^\]]*\]|"[^"]*")/g;
const OBJECT_ID = /(?<=")(?:[\da-f]{40}|[\da-f]{64})(?=")/g;

export function treesNamedIn(json: string): string[] {
  return [...json.matchAll(NAMED)].flatMap(([, value]) => value!.match(OBJECT_ID) ?? []);
}

export function heldRefOf(runId: string): string {
  return `refs/longrun/held/${runId}`;
}

/** Keeps a run's trees from `git gc`, in a chain of commits on a private ref. */
export class HeldTrees {
  readonly #held = new Set<string>();
  readonly #git: Git;
  /** A line for each commit of the chain: its id, then its trees. It spares asking git. */
  readonly #list: string;

  constructor(readonly folder: RunFolder) {
    const { root, gitDir, env } = folder.workspace;
    this.#git = privateGit(root, gitDir, env);
    this.#list = join(folder.copyDir, "held-trees");
  }

  /** For a tree that another ref of the run holds. */
  isHeld(tree: string): void {
    this.#held.add(tree);
  }

  /** It starts one git process, and none if all of them are held already. */
  async hold(trees: string[]): Promise<void> {
    if (this.folder.archived || trees.every((tree) => this.#held.has(tree))) return;
    await withLock(join(this.folder.workspace.privateDir, "held-trees.lock"), async () => {
      // No id from the list is kept: each would keep that whole copy of the list in memory.
      const listed = readIfThere(this.#list) ?? "";
      const fresh = [...new Set(trees)].filter((tree) => !this.#held.has(tree) && !listed.includes(tree));
      const parent = listed
        .split("\n")
        .findLast((line) => /^[\da-f]{40,64} /.test(line))
        ?.split(" ")[0];
      await this.#add(fresh, parent).catch(() => this.#addWhatIsThere(fresh, parent));
      for (const tree of trees) this.#held.add(tree);
    });
  }

  /** A run that came from another clone may name what this one never had. */
  async #addWhatIsThere(trees: string[], parent = ""): Promise<void> {
    const found = await this.#git.run(["cat-file", "--batch-check"], { input: [...trees, parent].join("\n") });
    const present = trees.filter((tree) => found.includes(`${tree} tree`));
    await this.#add(present, parent && found.includes(`${parent} commit`) ? parent : undefined);
  }

  async #add(trees: string[], parent: string | undefined): Promise<void> {
    if (trees.length === 0) return;
    const ref = heldRefOf(this.folder.id);
    const input = [
      `commit ${ref}`,
      "mark :1",
      "committer LongRun <longrun@localhost> 0 +0000",
      "data 0",
      ...(parent ? [`from ${parent}`] : []),
      "deleteall",
      ...trees.map((tree, index) => `M 040000 ${tree} ${index}`),
      "",
      "get-mark :1",
      "done\n",
    ].join("\n");
    // Under our lock, git's own can only be a killed process's.
    rmSync(join(commonDirOf(this.folder.workspace.gitDir), `${ref}.lock`), { force: true });
    const commit = await this.#git.run(["fast-import", "--quiet", "--force", "--done"], { input });
    appendFileSync(this.#list, `\n${commit} ${trees.join(" ")}`);
  }
}
