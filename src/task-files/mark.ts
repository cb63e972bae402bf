import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { codeOf, LongRunError } from "../core/errors.js";
import { replaceUserFile, sweep } from "../system/user-file.js";
import { openPlan } from "./formats/index.js";
import { type Edit, editsFor, type Mark } from "./plan.js";
import { MAX_FILE_BYTES } from "./source.js";

/** The file as it was last read or written. A run marks one file many times, and need parse it only once. */
let known: { path: string; bytes: Buffer; bom: string; text: string; marks: Mark[] } | undefined;

/**
 * Ticks or unticks a task in the user's file, and changes no other byte. True when the file now says so; false when
 * the file is gone, broken or read-only, or the task cannot be told apart in it any more.
 */
export function markTask(path: string, task: { id: string; title: string }, done: boolean): boolean {
  try {
    const file = load(path);
    const mark = file && findMark(file.marks, task);
    if (!file || !mark) return false;
    sweep(path);
    if (mark.done === done) return true;

    const edits = editsFor(mark.places, done);
    const text = applyEdits(file.text, edits);
    const bytes = Buffer.from(file.bom + text);
    replaceUserFile(path, bytes);

    moveAfter(edits, file.marks);
    mark.done = done;
    Object.assign(file, { text, bytes });
    return true;
  } catch (error) {
    if (error instanceof LongRunError || codeOf(error)) return false;
    throw error;
  }
}

/** Equal for two versions of a file that differ only in their done marks. For comparing, not for writing back. */
export function withoutTicks(path: string, text: string): string {
  if (text.length > MAX_FILE_BYTES) return text;
  const source = { name: path, text: text.replace(/^\uFEFF/, "") };
  try {
    return applyEdits(source.text, openPlan(source).blanks());
  } catch {
    // Data that is no task file has no marks.
    return text;
  }
}

function load(path: string): typeof known {
  const stats = statSync(path);
  if (!stats.isFile() || stats.size > MAX_FILE_BYTES) return undefined;
  const bytes = readFileSync(path);
  if (known?.path === path && known.bytes.equals(bytes)) return known;
  // Bytes that are not UTF-8 would not survive being written back.
  if (!isUtf8(bytes)) return undefined;
  const whole = bytes.toString();
  const bom = whole.startsWith("\uFEFF") ? "\uFEFF" : "";
  const text = whole.slice(bom.length);
  known = { path, bytes, bom, text, marks: openPlan({ name: path, text }).marks() };
  return known;
}

/** Keeps every place true to the text once these edits are made. */
function moveAfter(edits: Edit[], marks: Mark[]): void {
  const places = marks.flatMap((mark) => mark.places);
  for (const { start, end, text } of edits.toSorted((a, b) => b.start - a.start)) {
    const growth = text.length - (end - start);
    for (const place of growth === 0 ? [] : places) {
      if (place.start >= start) place.end += growth;
      if (place.start > start) place.start += growth;
    }
  }
}

/**
 * Ids that count (t3, 2.1, T002) move when a task is put in above, so the title leads and the id settles a tie. A task
 * that was reworded is still found by an id that is a name.
 */
function findMark(marks: Mark[], { id, title }: { id: string; title: string }): Mark | undefined {
  const titled = marks.filter((mark) => mark.title === title);
  const isNamed = (mark: Mark) => mark.hasOwnId && !/^T?\d/i.test(mark.id);
  const [only, ...others] = titled.length > 0 ? titled : marks.filter((mark) => mark.id === id && isNamed(mark));
  if (others.length > 0) return titled.find((mark) => mark.id === id);
  return only && isNamed(only) && only.id !== id ? undefined : only;
}

function applyEdits(text: string, edits: Edit[]): string {
  let result = "";
  let position = 0;
  for (const edit of edits.sort((a, b) => a.start - b.start)) {
    result += text.slice(position, edit.start) + edit.text;
    position = edit.end;
  }
  return result + text.slice(position);
}
