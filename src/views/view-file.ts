import { isUtf8 } from "node:buffer";
import { appendFileSync, existsSync, readFileSync, renameSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import type { Run } from "../store/run.js";
import { readIfThere, replaceFile } from "../system/files.js";
import { BOARD_END, opensBoard, unframed } from "./board.js";
import { blocks, code } from "./markdown.js";
import { speaker } from "../core/words/index.js";

type Viewed = Pick<Run, "state" | "folder" | "redact">;

const YOURS = "<!-- LONGRUN:YOURS (what stands below this line is kept; what stands above it is rebuilt) -->";

/**
 * Puts our text at the top of a view, and keeps the user's below it. Every line that we ever wrote there is
 * remembered, so any other is theirs, even in a file saved from an editor that was opened many rebuilds ago.
 */
export function writeView(run: Viewed, name: string, text: string): void {
  const { path, linesPath, keptPath } = pathsOf(run, name);
  const top = run.redact(`${text}\n\n${dividerOf(name)}\n`);
  const found = readIfThere(path);
  if (found === top && !existsSync(keptPath)) return;
  const ours = new Set(readIfThere(linesPath)?.split("\n"));
  // The user's text comes back after `git clean`, and after a save that left the file empty.
  const kept = readIfThere(keptPath) ?? "";
  const isText = found && (!found.includes("\ufffd") || isUtf8(readFileSync(path)));
  const theirs = isText
    ? run.redact(theirText(run, name, found, ours))
    : blocks(kept, found ? setAside(run, path) : "");
  const fresh = top.split("\n").filter((line) => !ours.has(line));
  if (fresh.length > 0) appendFileSync(linesPath, `\n${fresh.join("\n")}`);
  const whole = theirs ? `${top}\n${theirs}\n` : top;
  if (whole !== found) replaceFile(path, whole);
  if (theirs !== kept) replaceFile(keptPath, theirs);
}

/** Takes a view away. If the user typed into it, `notice` stands in place of our text. */
export function withdrawView(run: Viewed, name: string, notice: string): void {
  const { path, linesPath, keptPath } = pathsOf(run, name);
  if (!existsSync(path) || !existsSync(linesPath)) return;
  writeView(run, name, notice);
  if (!readIfThere(keptPath)) rmSync(path);
}

/** Someone else's file stands under this name: it lacks our divider. */
export function isTheirs(run: Viewed, name: string): boolean {
  const found = readIfThere(pathsOf(run, name).path);
  return found !== undefined && found.trim() !== "" && !found.includes(YOURS);
}

export function recordsDir(run: Viewed): string {
  return join(run.folder.copyDir, "views");
}

function theirText(run: Viewed, name: string, found: string, ours: Set<string>): string {
  const lines = found.replace(/^\ufeff/, "").split(/\r\n?|\n/);
  const isPlan = name === "plan.md";
  const divider = lines.findIndex((line) => line.trim() === dividerOf(name));
  const [above, below] = divider < 0 ? [lines, []] : [lines.slice(0, divider), lines.slice(divider + 1)];
  const strays = (among: string[]): string => {
    const isOurs = (line: string): boolean => ours.has(line) || ours.has(line.trimEnd());
    const typed = among.flatMap((line) => (line.trim() === "" ? "" : isOurs(line) ? [] : line));
    const text = (isPlan ? typed.flatMap(unframed) : typed).join("\n");
    return trimmed(text.replace(/\n{3,}/g, "\n\n"));
  };
  const secondBoard = isPlan ? below.findIndex(opensBoard) : -1;
  const untouched = secondBoard < 0 ? below : below.slice(0, secondBoard);
  const [kept, moved] = [trimmed(untouched.join("\n")), blocks(strays(below.slice(untouched.length)), strays(above))];
  const heading = `## ${speaker(run.state.naming.language)("label.yours")}`;
  return blocks(kept, moved && !isPlan && !kept.includes(heading) ? heading : "", moved);
}

/** Rewriting a file in another encoding would spoil it. Returns a line that says where it went. */
function setAside(run: Viewed, path: string): string {
  let number = 1;
  while (existsSync(`${path}.saved-${number}`)) number += 1;
  renameSync(path, `${path}.saved-${number}`);
  return speaker(run.state.naming.language)("doc.not-utf8", code(`${basename(path)}.saved-${number}`));
}

function trimmed(text: string): string {
  return text.replace(/^\s*\n/, "").trimEnd();
}

function dividerOf(name: string): string {
  return name === "plan.md" ? BOARD_END : YOURS;
}

function pathsOf(run: Viewed, name: string): Record<"path" | "linesPath" | "keptPath", string> {
  const record = join(recordsDir(run), name);
  return { path: join(run.folder.dir, name), linesPath: `${record}.lines`, keptPath: `${record}.kept` };
}
