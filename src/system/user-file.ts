import * as fs from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { namesIn } from "./files.js";

const UNFINISHED = /^\.longrun-\d+\.tmp$/;

/**
 * Replaces a file at one stroke, through its link and with its mode. The temporary file has a name of ours,
 * so that `sweep` can tell what a kill left from a user's `settings.json.20260101`.
 */
export function replaceUserFile(path: string, text: string | Buffer, modeIfNew?: number): void {
  const target = targetOf(path);
  const old = fs.statSync(target, { throwIfNoEntry: false });
  const temporary = join(dirname(target), `.longrun-${process.pid}.tmp`);
  if (old) fs.accessSync(target, fs.constants.W_OK);
  fs.mkdirSync(dirname(target), { recursive: true });
  try {
    fs.writeFileSync(temporary, text, { mode: old?.mode ?? modeIfNew, flush: true });
    if (old) fs.chmodSync(temporary, old.mode);
    if (old && process.getuid?.() === 0) fs.chownSync(temporary, old.uid, old.gid);
    fs.renameSync(temporary, target);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}

/** Removes what a killed write left beside this file. */
export function sweep(path: string): void {
  const folder = dirname(targetOf(path));
  for (const name of namesIn(folder).filter((one) => UNFINISHED.test(one)))
    fs.rmSync(join(folder, name), { force: true });
}

/** Settings are often links into a repository of dotfiles, and the file there may not exist yet. */
export function targetOf(path: string): string {
  if (fs.existsSync(path)) return fs.realpathSync(path);
  if (!fs.existsSync(dirname(path)) || !namesIn(dirname(path)).includes(basename(path))) return path;
  return resolve(dirname(path), fs.readlinkSync(path));
}
