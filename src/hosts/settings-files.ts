import * as fs from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { codeOf } from "../core/errors.js";
import { namesIn } from "../system/files.js";
import type { Entry } from "./entry.js";

const BOM = "\uFEFF";
const UNFINISHED = /^\.longrun-\d+\.tmp$/;

/** What `uninstall` cannot tell from the files themselves. It is written before they are. */
export interface Ledger {
  /** The folders that `install` made. */
  folders: string[];
  /** Files that taking LongRun's part out would not quite restore, such as an empty one, as they were. */
  originals: Record<string, string>;
}

/** A file's text, with its byte order mark. Bytes that are no UTF-8 throw, as writing them back would spoil them. */
export function readSettings(path: string): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(fs.readFileSync(path));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error instanceof TypeError ? new Error("it is not saved as UTF-8") : error;
  }
}

export function withEntry(entry: Entry, text = ""): string {
  return text.startsWith(BOM) ? BOM + entry.put(text.slice(1)) : entry.put(text);
}

/** Nothing, if the file held only LongRun's part. */
export function withoutEntry(entry: Entry, text: string): string | undefined {
  const mark = text.startsWith(BOM) ? BOM : "";
  const rest = entry.take(text.slice(mark.length));
  return rest === "" && text !== mark ? undefined : mark + rest;
}

/**
 * Replaces a file at one stroke, through its link and with its mode. The temporary file has a name of ours, unlike
 * write-file-atomic's, so that `sweep` can tell what a kill left from a user's `settings.json.20260101`.
 */
export function writeSettings(path: string, text: string, modeIfNew?: number): void {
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

export function removeSettings(path: string): void {
  fs.rmSync(targetOf(path), { force: true });
}

/** Removes what a killed write left beside this file. */
export function sweep(path: string): void {
  const folder = dirname(targetOf(path));
  for (const name of namesIn(folder).filter((one) => UNFINISHED.test(one)))
    fs.rmSync(join(folder, name), { force: true });
}

/** The folders that would have to be made for this file. */
export function missingFolders(path: string): string[] {
  const folder = dirname(path);
  return fs.existsSync(folder) ? [] : [folder, ...missingFolders(folder)];
}

/** Removes those that are empty, the deepest first, and returns the others. */
export function removeEmpty(folders: string[]): string[] {
  for (const folder of folders.toSorted((one, other) => other.length - one.length)) {
    try {
      fs.rmdirSync(folder);
    } catch {}
  }
  return folders.filter((folder) => fs.existsSync(folder));
}

/** A ledger that is lost or damaged costs only an empty folder or an empty list left behind. */
export function readLedger(path: string): Ledger {
  try {
    const { folders, originals } = JSON.parse(fs.readFileSync(path, "utf8"));
    return { folders: folders.map(String), originals: { ...originals } };
  } catch {
    return { folders: [], originals: {} };
  }
}

export function writeLedger(path: string, ledger: Ledger): void {
  const text = `${JSON.stringify(ledger, null, 2)}\n`;
  if (JSON.stringify(readLedger(path)) !== JSON.stringify(ledger)) writeSettings(path, text, 0o600);
}

/** Settings are often links into a repository of dotfiles, and the file there may not exist yet. */
function targetOf(path: string): string {
  if (fs.existsSync(path)) return fs.realpathSync(path);
  if (!fs.existsSync(dirname(path)) || !namesIn(dirname(path)).includes(basename(path))) return path;
  return resolve(dirname(path), fs.readlinkSync(path));
}
