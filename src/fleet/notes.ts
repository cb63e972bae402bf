import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { filesIn, isInside, readIfThere } from "../system/files.js";
import type { Notes } from "./protocol.js";

const DOCUMENTS = ["mission.md", "plan.md", "decisions.md", "CHANGELOG.md"];

/** A brief points to the run folder for what it has no room for. Those files travel with the code. */
export function notesNamedIn(brief: string, runDir: string): Notes {
  const named = brief.includes(runDir) ? DOCUMENTS.filter((name) => brief.includes(name)) : [];
  const documents = Object.fromEntries(named.map((name) => [name, readIfThere(join(runDir, name)) ?? ""]));
  return { ...documents, ...(brief.includes(join(runDir, "artifacts")) && workingNotes(runDir)) };
}

/** The Markdown files in `artifacts/` that differ from `before`. */
export function workingNotes(runDir: string, before: Notes = {}): Notes {
  const files = filesIn(join(runDir, "artifacts")).filter((path) => path.endsWith(".md"));
  const notes = files.map((path) => [relative(runDir, path), readFileSync(path, "utf8")] as const);
  return Object.fromEntries(notes.filter(([name, text]) => before[name] !== text));
}

/** Writes nothing outside `within`, whatever the notes are called. */
export function writeNotes(runDir: string, notes: Notes, within = "."): void {
  for (const [name, text] of Object.entries(notes)) {
    const path = join(runDir, name);
    if (!isInside(join(runDir, within), path)) continue;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
}
