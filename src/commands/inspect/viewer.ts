import { existsSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { LongRunError, messageOf } from "../../core/errors.js";
import type { JournalEntry } from "../../core/events.js";
import type { Language } from "../../core/options.js";
import { isByHand, taskOf } from "../../core/queries.js";
import type { RunStatus } from "../../core/state.js";
import { languageOfLocale, speaker, words } from "../../core/words/index.js";
import { gitOf } from "../../engine/checkout.js";
import { recentActivity, runningChecks, tailOf } from "../../store/live-output.js";
import { Run } from "../../store/run.js";
import { findRun, type RunFolder, runFolders } from "../../store/run-folder.js";
import { liveSupervisor, statusOf } from "../../store/supervisor-record.js";
import type { Workspace } from "../../store/workspace.js";
import { isInside, stampOf } from "../../system/files.js";
import { plain, plainLine } from "../../views/plain.js";
import { type Tone, toneOf } from "../../views/report/answers.js";
import { type Report, reportOf } from "../../views/report/data.js";
import { type Diff, diffsOf } from "../../views/report/diffs.js";
import { sessionsIn } from "../../views/report/history.js";
import { callsForUser } from "../../views/report/needs.js";
import { agentPane, checkPane, type Pane } from "../../views/report/panes.js";
import { readStatus } from "./status.js";

/** The workspace's runs, and the report of one or why there is none. */
export interface Overview {
  language: Language;
  /** Those that need the user first, then the newest. */
  runs: { id: string; name: string; tone: Tone; needsUser: boolean }[];
  report?: Report;
  problem?: string;
}

const LOG_BYTES = 500_000;
const DIFF_CHARACTERS = 200_000;
/** How often the times of a live run move on when nothing happens. */
const TICK_MS = 5_000;

/** Looks at a workspace's runs again and again, and rereads only what has changed. */
export class Viewer {
  readonly #runs = new Map<string, Run>();
  #journal?: { stamp: string; entries: JournalEntry[] };

  constructor(readonly workspace: Workspace) {}

  /** Differs whenever an overview might. */
  async stamp(): Promise<string> {
    const tick = (await liveSupervisor(this.workspace)) && Math.floor(Date.now() / TICK_MS);
    return [tick, ...runFolders(this.workspace).map(({ dir }) => stampOf(join(dir, "status.json")))].join();
  }

  /** `status` is what the report was made from. */
  async overview(wanted?: string): Promise<Overview & { status?: RunStatus }> {
    const runs: Overview["runs"] = [];
    for (const folder of runFolders(this.workspace).reverse()) {
      const { status } = (await this.#open(folder).catch(() => undefined)) ?? {};
      runs.push({
        id: folder.id,
        name: plainLine(status?.name ?? folder.id, 40),
        tone: status ? toneOf(status) : "bad",
        needsUser: !!status && !folder.archived && callsForUser(status),
      });
    }
    runs.sort((one, other) => Number(other.needsUser) - Number(one.needsUser));
    try {
      const { run } = await this.#open(findRun(this.workspace, wanted));
      const status = await readStatus(run.folder);
      const report = await reportOf(run, status, { git: gitOf(run), room: DIFF_CHARACTERS });
      const tasks = report.tasks.map((task) => ({ ...task, diffs: undefined }));
      return { language: report.language, runs, report: { ...report, tasks }, status };
    } catch (error) {
      const language = languageOfLocale(this.workspace.env);
      const problem = error instanceof LongRunError ? speaker(language).text(error.words) : messageOf(error);
      return { language, runs, problem: plain(problem) };
    }
  }

  /** Each agent and each check that is at work now. */
  async panes(wanted?: string): Promise<Pane[]> {
    const { run, status } = await this.#open(findRun(this.workspace, wanted));
    if (status.state !== "running" && !isByHand(status)) return [];
    const sessions = status.supervisorAlive ? sessionsIn(this.#entries(run)).filter(({ isOpen }) => isOpen) : [];
    const agents = sessions.map((session) => {
      const activity = recentActivity(run.folder, session, session.at).map((step) =>
        "detail" in step ? { ...step, detail: step.detail.replaceAll(`${this.workspace.root}/`, "") } : step,
      );
      return agentPane(session, status, activity, () => tailOf(this.#logPath(run, session.seq) ?? ""));
    });
    return [...agents, ...runningChecks(run.folder).map(checkPane)];
  }

  async diffs(wanted: string | undefined, id: string): Promise<Diff[]> {
    const { run } = await this.#open(findRun(this.workspace, wanted));
    const task = taskOf(run.state, id);
    return task ? (await diffsOf(run, { git: gitOf(run), room: DIFF_CHARACTERS }))(task) : [];
  }

  async log(wanted: string | undefined, seq: number): Promise<string> {
    const { run } = await this.#open(findRun(this.workspace, wanted));
    const path = this.#logPath(run, seq);
    if (!path) throw new LongRunError("not-found", words("ui.no-log"));
    const notice = statSync(path).size > LOG_BYTES ? speaker(run.state.naming.language)("ui.log-cut", { path }) : "";
    return plain(`${notice}${tailOf(path, LOG_BYTES)}`);
  }

  async #open(folder: RunFolder): Promise<{ run: Run; status: RunStatus }> {
    const run = this.#runs.get(folder.dir) ?? (await Run.open(folder));
    this.#runs.set(folder.dir, run);
    return { run, status: await statusOf(folder, () => run.refresh()) };
  }

  /** A session is named by its place in the journal, so no path ever comes from the caller. */
  #logPath(run: Run, seq: number): string | undefined {
    const entry = this.#entries(run).find((one) => one.seq === seq);
    const path = entry?.type === "session.started" ? join(run.folder.dir, entry.log) : "";
    return existsSync(path) && isInside(realpathSync(run.folder.dir), realpathSync(path)) ? path : undefined;
  }

  #entries(run: Run): JournalEntry[] {
    const stamp = `${run.folder.id} ${run.state.journal.bytes}`;
    if (this.#journal?.stamp !== stamp) this.#journal = { stamp, entries: run.journal() };
    return this.#journal.entries;
  }
}
