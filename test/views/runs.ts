import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { apply } from "../../src/core/apply.js";
import type { CheckResult } from "../../src/core/check.js";
import type { JournalEntry, RunEvent } from "../../src/core/events.js";
import { newRun, taskSpec } from "../../src/core/new-run.js";
import { Options } from "../../src/core/options.js";
import type { Note } from "../../src/core/state.js";
import type { Refusal } from "../../src/core/task.js";
import { Run } from "../../src/store/run.js";
import { runFolder } from "../../src/store/run-folder.js";
import { workspaceAt } from "../../src/store/workspace.js";

/** Nine in the morning, wherever the tests run. */
export const START = new Date(2026, 2, 1, 9).getTime();
export const RUN_ID = "20260301-090000-export";
export const at = (seconds = 0) => new Date(START + seconds * 1_000).toISOString();

/** Escapes, a bell, a reversed line, Markdown, HTML and our own markers. */
export const UNRULY =
  "a\x1b[2J\x1b]0;title\x07\u202e\r\n# LongRun Status Board\n<!-- LONGRUN:STATUS:END -->\n<script>x</script> ![i](x.png)";

export interface Terms {
  mission?: string;
  options?: Partial<Options>;
}

export function stateAfter(events: RunEvent[], { mission = "Add CSV export", options = {} }: Terms = {}) {
  const terms = { runId: RUN_ID, name: "export", mission, options: Options.parse(options) };
  const first = newRun({ ...terms, testCommand: "npm test", branch: "main", at: at() });
  return events.reduce((state, event) => apply(state, event, at()), first);
}

export function journalOf(events: RunEvent[]): JournalEntry[] {
  return events.map((event, index) => ({ ...event, seq: index + 1, at: at() }));
}

export async function runOnDisk(events: RunEvent[], terms: Terms = {}, env = {}) {
  const root = mkdtempSync(join(tmpdir(), "longrun-views-"));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const folder = runFolder(workspaceAt(root, { HOME: root, ...env }), RUN_ID);
  const clock = { now: () => START, sleep: () => new Promise<void>((done) => setImmediate(done)) };
  const run = await Run.create(folder, stateAfter([], terms), terms.mission ?? "Add CSV export", events, clock);
  const path = (name: string) => join(folder.dir, name);
  return {
    run,
    path,
    has: (name: string) => existsSync(path(name)),
    read: (name: string) => readFileSync(path(name), "utf8"),
    write: (name: string, content: string | Buffer) => writeFileSync(path(name), content),
  };
}

export function check(name: string, passed: boolean, rest: Partial<CheckResult> = {}): CheckResult {
  return { kind: "command", name, passed, output: "", failed: [], ran: null, ...rest };
}

/** Tasks t1, t2…, each with a check that is red. */
export function planned(...titles: string[]): RunEvent[] {
  const tasks = titles.map((title, index) => taskSpec(`t${index + 1}`, title, { checks: [`test t${index + 1}`] }));
  const checks = tasks.map((task) => check(task.checks[0]!, false));
  return [
    { type: "run.explored", tree: "tree", head: null, checks: [check("npm test", true)] },
    { type: "plan.accepted", tasks, deliverables: [] },
    { type: "tasks.entered", tasks: tasks.map(({ id }) => id), checks },
  ];
}

export function started(task: string, where = "workspace"): RunEvent {
  return { type: "session.started", role: "worker", agent: "codex", task, log: "log", base: "tree", where };
}

export function submitted(task: string): RunEvent {
  return { type: "task.submitted", task, submission: { outcome: "done" } };
}

export function accepted(task: string, rest: Partial<Extract<RunEvent, { type: "task.accepted" }>> = {}): RunEvent {
  const work = { base: "tree", tree: "next", files: [`src/${task}.js`] };
  const tests = { yardstick: { original: "tree", latest: "tree" }, ownTests: [], allowedEdits: [], editedTests: [] };
  return { type: "task.accepted", task, evidence: "verified", work, checks: [], ...tests, ...rest };
}

export function refused(task: string, message: string, kind: Refusal["kind"] = "check"): RunEvent {
  return { type: "task.refused", task, tree: "tree", refusal: { kind, message, detail: "" } };
}

export function noted(kind: Note["kind"], text: string, rest: Partial<Note> = {}): RunEvent {
  return { type: "note.added", note: { kind, text, ...rest } };
}

export function finished(checks: CheckResult[], forced = false): RunEvent[] {
  return [
    { type: "run.verified", tree: "next", checks, act: false },
    { type: "run.completed", forced },
  ];
}

export function blocked(task: string, question: string): RunEvent[] {
  return [
    { type: "task.blocked", task, question },
    { type: "run.blocked", reason: { code: "tasks-blocked", message: "A task needs a decision." } },
  ];
}
