import { lstatSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import type { Work } from "../core/task.js";
import { type Git, privateGit } from "./git.js";
import { type Change, changesOf, readFileAt, withChanges } from "./trees.js";

interface Checkout {
  dir: string;
  gitDir: string;
  env: NodeJS.ProcessEnv;
  git: Git;
}

const IGNORE_FILE = /(^|\/)\.gitignore$/;

/** A move from the last snapshot that overwrites no file which is ignored now, and deletes none which will be then. */
export async function sparingIgnored(checkout: Checkout, move: Work): Promise<Work> {
  const changes = await changesOf(checkout.git, move);
  const deleted = changes.filter(({ status }) => status === "deleted").map(({ path }) => path);
  const rulesDiffer = changes.some(({ path }) => IGNORE_FILE.test(path));
  const ignoredThen = new Set(rulesDiffer ? await ignoredIn(checkout, move.tree, deleted) : []);
  const wanted = changes.filter(({ path }) => !ignoredThen.has(path));
  const barred = new Set(overIgnored(checkout.dir, wanted));
  const made = wanted.filter(({ path }) => !barred.has(path));
  return made.length === changes.length ? move : { ...move, tree: await withChanges(checkout.git, move.base, made) };
}

/** The files that these changes to the last snapshot add where an unsaved one is, which git would destroy to make room. */
export function overIgnored(dir: string, changes: Change[]): string[] {
  // Where names have no case, a file that is renamed to capitals is in its own way.
  const deleted = new Set(
    changes.flatMap(({ status, path }) => (status === "deleted" ? join(dir, path).toLowerCase() : [])),
  );
  // What is in the way on the disk, and is not deleted from the snapshot, was never in it.
  const isBarred = (path: string): boolean => {
    let place = dir;
    for (const name of path.split("/")) {
      place = join(place, name);
      const stats = lstatSync(place, { throwIfNoEntry: false });
      if (!stats?.isDirectory()) return stats !== undefined && !deleted.has(place.toLowerCase());
    }
    const inside = readdirSync(place, { recursive: true, withFileTypes: true });
    return inside.some((one) => !one.isDirectory() && !deleted.has(join(one.parentPath, one.name).toLowerCase()));
  };
  return changes.flatMap(({ status, path }) => (status === "added" && isBarred(path) ? path : []));
}

async function ignoredIn({ git, gitDir, env }: Checkout, tree: string, paths: string[]): Promise<string[]> {
  const files = (await git.run(["ls-tree", "-r", "-z", "--name-only", tree])).split("\0");
  const folder = mkdtempSync(join(tmpdir(), "longrun-"));
  try {
    for (const path of files.filter((file) => IGNORE_FILE.test(file))) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), (await readFileAt(git, tree, path))!);
    }
    // With the user's index at hand, git calls no tracked file ignored.
    const { stdout } = await privateGit(folder, gitDir, env).try(["check-ignore", "-z", "--stdin"], {
      input: paths.map((path) => `./${path}\0`).join(""),
    });
    return stdout
      .toString()
      .split("\0")
      .map((path) => path.slice(2));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
