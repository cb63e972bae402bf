import * as fs from "node:fs";
import { dirname } from "node:path";
import { codeOf } from "../core/errors.js";
import { replaceUserFile, targetOf } from "../system/user-file.js";
import { type Entry, unusable } from "./entry.js";

const BOM = "\uFEFF";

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
    throw error instanceof TypeError ? unusable("install.not-utf8") : error;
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

export function removeSettings(path: string): void {
  fs.rmSync(targetOf(path), { force: true });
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
  if (JSON.stringify(readLedger(path)) !== JSON.stringify(ledger)) replaceUserFile(path, text, 0o600);
}
