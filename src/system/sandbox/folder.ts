import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { codeOf } from "../../core/errors.js";
import { shortDigest } from "../digest.js";
import { isInside, namesIn } from "../files.js";
import type { Sandbox } from "./sandbox.js";

/** The library makes sockets in the folder, and the path of a socket has about a hundred characters at most. */
const LONGEST_PARENT = 25;

/**
 * Makes a sandbox's private folder, and an empty folder at each forbidden path that does not exist: Linux can only
 * protect what is there, and git does not see an empty folder. The last sandbox to leave `cwd` removes those.
 */
export function claimFolder(cwd: string, { write, neverWrite }: Sandbox): { folder: string; release: () => void } {
  const prefix = `longrun-${shortDigest(cwd).slice(0, 8)}-`;
  const folder = realpathSync(mkdtempSync(join(parent(), `${prefix}${process.pid}-`)));
  const isWritable = (path: string) => write.some((each) => isInside(each, path) && each !== path);
  const guarded = process.platform === "linux" ? neverWrite.filter(isWritable) : [];
  for (const path of guarded) if (!existsSync(path)) attempt(() => mkdirSync(path, { recursive: true }));
  const release = () => {
    attempt(() => rmSync(folder, { recursive: true, force: true }));
    if (isUsedByOthers(prefix)) return;
    for (let path of guarded) while (isWritable(path) && attempt(() => rmdirSync(path))) path = dirname(path);
  };
  return { folder, release };
}

function parent(): string {
  return tmpdir().length <= LONGEST_PARENT ? tmpdir() : "/tmp";
}

/** The folders of a LongRun that was killed are removed on the way. */
function isUsedByOthers(prefix: string): boolean {
  const names = namesIn(parent()).filter((name) => name.startsWith(prefix));
  const left = names.filter((name) => !isAlive(Number.parseInt(name.slice(prefix.length))));
  for (const name of left) attempt(() => rmSync(join(parent(), name), { recursive: true, force: true }));
  return names.length > left.length;
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

/** For a change that the sandbox is safe without. Says whether it worked. */
export function attempt(change: () => void): boolean {
  try {
    change();
    return true;
  } catch {
    return false;
  }
}
