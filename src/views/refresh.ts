import { appendFileSync, closeSync, existsSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../core/errors.js";
import type { RunState } from "../core/state.js";
import type { Run } from "../store/run.js";
import { peekState } from "../store/run-folder.js";
import { isInPlace, makeFolder } from "../store/workspace.js";
import { readIfThere, replaceFile } from "../system/files.js";
import { tryLock } from "../system/lock.js";
import { board } from "./board.js";
import { completion } from "./documents/completion.js";
import { changelog, decisions, diary, project } from "./documents/memory.js";
import { finalSummary, overview, sourceAppendix, workPlan } from "./documents/reader.js";
import { isTheirs, recordsDir, withdrawView, writeView } from "./view-file.js";
import { type Say, speaker } from "../core/words/index.js";

const LOCK_TRIES = 1_000;
const LOCK_PAUSE_MS = 3;

/** Rebuilds the run's views from its state. A view that cannot be written, as on a full disk, waits for the next time. */
export function refreshViews(run: Run, only?: string[]): void {
  if (run.folder.archived || !isInPlace(run.folder.workspace)) return;
  unlessFileTrouble(() => {
    const lock = takeLock(join(run.folder.workspace.privateDir, "views.lock"));
    if (lock === undefined) return;
    try {
      rebuild(run, latestState(run), run.restored ? undefined : only);
    } finally {
      closeSync(lock);
    }
  });
}

function rebuild(run: Run, state: RunState, only?: string[]): void {
  const { naming } = state;
  // These files are still read when the run is no longer the latest, so their commands name it.
  const say = speaker(naming.language, state.runId);
  const hasEnded = state.state === "complete" || state.state === "blocked";
  const forReaders = state.profile !== "coding" && {
    [naming.overview]: () => overview(state, say),
    [naming.plan]: () => workPlan(state, say),
    [naming.sources]: () => sourceAppendix(state, say),
    [naming.summary]: () => hasEnded && finalSummary(state, say),
  };
  const views = {
    "plan.md": () => board(state, say),
    "PROJECT.md": () => project(state, say),
    "CHANGELOG.md": () => changelog(state, say),
    "decisions.md": () => decisions(state, say),
    "COMPLETION.md": () => hasEnded && completion(state, run.mission, say),
    // These are names that a mission may well use for documents of its own.
    ...Object.fromEntries(Object.entries(forReaders).filter(([name]) => !isTheirs(run, name))),
  };
  makeFolder(run.folder.workspace, recordsDir(run));
  for (const [name, make] of Object.entries(views)) {
    if (only && !only.includes(name)) continue;
    const text = make();
    unlessFileTrouble(() =>
      text ? writeView(run, name, text) : withdrawView(run, name, `# ${say("doc.out-of-date")}`),
    );
  }
  unlessFileTrouble(() => writeSources(run, state));
  writeDiary(run, state, say);
}

function writeSources(run: Run, { sources }: RunState): void {
  const path = join(run.folder.dir, "sources.jsonl");
  const text = run.redact(sources.map((source) => `${JSON.stringify(source)}\n`).join(""));
  if (text !== readIfThere(path)) replaceFile(path, text);
}

/** A day's file is only ever added to, so what other runs and the user wrote in it stays. */
function writeDiary(run: Run, state: RunState, say: Say): void {
  const folder = join(run.folder.workspace.stateDir, "memory");
  const markPath = join(recordsDir(run), "diary.since");
  // After `git clean` the days are written afresh.
  const since = (existsSync(folder) && readIfThere(markPath)) || "";
  makeFolder(run.folder.workspace, folder);
  for (const [day, lines] of diary(state, since, say)) {
    const path = join(folder, `${day}.md`);
    const found = readIfThere(path);
    const known = new Set(found?.split(/\r?\n/));
    const fresh = lines.map(run.redact).filter((line) => !known.has(line));
    const opening = found ? (found.endsWith("\n") ? "" : "\n") : `# ${day}\n\n`;
    if (fresh.length > 0) appendFileSync(path, `${opening}${fresh.join("\n")}\n`);
  }
  if (since !== state.updatedAt) writeFileSync(markPath, state.updatedAt);
}

/** Another process may have recorded more, and rebuilt the views already: they must not go back in time. */
function latestState({ folder, state }: Run): RunState {
  const isLatest = statSync(join(folder.copyDir, "journal.jsonl")).size === state.journal.bytes;
  return isLatest ? state : (peekState(folder) ?? state);
}

function takeLock(path: string): number | undefined {
  for (let tries = 0; tries < LOCK_TRIES; tries += 1) {
    const lock = tryLock(path);
    if (lock !== undefined) return lock;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, LOCK_PAUSE_MS);
  }
  return undefined;
}

function unlessFileTrouble(work: () => void): void {
  try {
    work();
  } catch (error) {
    if (!/^E[A-Z]+$/.test(codeOf(error) ?? "")) throw error;
  }
}
