import { cpSync, lstatSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, type Stats } from "node:fs";
import { dirname, join } from "node:path";
import { codeOf } from "../core/errors.js";
import { type Words, words } from "../core/words/index.js";
import { shortDigest } from "../system/digest.js";
import { bytesIfThere } from "../system/files.js";
import type { Checkout } from "./checkout.js";

interface Places {
  /** Where the work goes, and with it whatever finds its place free. */
  destination?: string;
  /** For the rest. */
  spare: string;
  /** The histories of nested repositories go only with work that is known to be wanted. */
  isAccepted?: boolean;
}

/** Takes out of a worktree what no checkpoint holds and the user has not ignored, and says where it is now. */
export async function rescueFrom(worktree: Checkout, { destination, spare, isAccepted }: Places): Promise<Words[]> {
  const { envFiles, bulk, histories } = await worktree.leftOut();
  const source = (path: string): string => join(worktree.dir, path);
  const isFree = (path: string): boolean => destination !== undefined && !statOf(join(destination, path));
  // What was lent to the worktree has the time of its `.git`, until someone writes to it.
  const lentAt = lstatSync(source(".git")).mtimeMs;
  const isOwn = (path: string): boolean => Math.abs((statOf(source(path))?.mtimeMs ?? lentAt) - lentAt) > 1;
  const said: Words[] = [];

  for (const name of envFiles.filter((path) => isOwn(path) && statOf(source(path))?.isFile())) {
    const content = readFileSync(source(name));
    if (destination && bytesIfThere(join(destination, name))?.equals(content)) continue;
    const folder = isFree(name) ? destination! : join(spare, shortDigest(content.toString(), 6));
    if (folder !== destination) mkdirSync(spare, { recursive: true, mode: 0o700 });
    // A copy, since the worktree's next attempt may need it.
    cpSync(source(name), join(folder, name));
    said.push(words("git.rescued", { name, folder }));
  }
  for (const [name, all] of [...bulk, ...histories.map((path) => [path, [path]] as const)]) {
    const paths = all.filter(isOwn);
    if (paths.length === 0) continue;
    const isWelcome = (bulk.has(name) || isAccepted) && paths.every(isFree);
    if (!isWelcome) mkdirSync(spare, { recursive: true, mode: 0o700 });
    const folder = isWelcome ? destination! : mkdtempSync(`${spare}/`);
    for (const path of paths) move(source(path), join(folder, path));
    said.push(words("git.rescued", { name, folder }));
  }
  return said;
}

function statOf(path: string): Stats | undefined {
  return lstatSync(path, { throwIfNoEntry: false });
}

function move(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true });
  try {
    renameSync(from, to);
  } catch (error) {
    if (codeOf(error) !== "EXDEV") throw error;
    cpSync(from, to, { recursive: true, verbatimSymlinks: true });
    rmSync(from, { recursive: true });
  }
}
