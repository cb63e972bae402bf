import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { LongRunError, messageOf } from "../../core/errors.js";
import type { RunStatus } from "../../core/state.js";
import { Run } from "../../store/run.js";
import { findRun, type RunFolder, runFolders } from "../../store/run-folder.js";
import { liveSupervisor, statusOf } from "../../store/supervisor-record.js";
import type { Workspace } from "../../store/workspace.js";
import { isInside, stampOf } from "../../system/files.js";
import { plain, plainLine } from "../../views/plain.js";
import { type Tone, toneOf } from "../../views/report/answers.js";
import { type Report, reportOf } from "../../views/report/data.js";
import { htmlReport } from "../../views/report/html.js";
import { markdownReport } from "../../views/report/markdown.js";

/** The workspace's runs, newest first, and the report of one or why there is none. */
export interface Overview {
  runs: { id: string; name: string; tone: Tone }[];
  report?: Report;
  problem?: string;
}

const LOG_CHARACTERS = 500_000;
/** How often the times of a live run move on when nothing happens. */
const TICK_MS = 5_000;

/** HTML goes to the run folder and Markdown to the caller, unless `out` says otherwise. `-` is the caller. */
export async function writeReport(
  folder: RunFolder,
  { out, markdown }: { out?: string; markdown?: boolean },
): Promise<{ path: string } | { text: string }> {
  const run = await Run.open(folder);
  const text = await (markdown ? markdownReport : htmlReport)(run, await statusIn(run));
  if (out === "-" || (markdown && out === undefined)) return { text };
  const path = resolve(out ?? join(folder.dir, "report.html"));
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, `${text}\n`);
  } catch (error) {
    throw new LongRunError("bad-input", `${path} cannot be written (${messageOf(error)}). Name a file with --out.`);
  }
  return { path };
}

/** Looks at a workspace's runs again and again, and rereads only what has changed. */
export class Viewer {
  readonly #runs = new Map<string, Run>();

  constructor(readonly workspace: Workspace) {}

  /** Differs whenever an overview might. */
  async stamp(): Promise<string> {
    const files = runFolders(this.workspace).flatMap(({ dir }) => [
      join(dir, "status.json"),
      join(dir, "hook-events.jsonl"),
    ]);
    const tick = (await liveSupervisor(this.workspace)) && Math.floor(Date.now() / TICK_MS);
    return [tick, ...files.map(stampOf)].join();
  }

  async overview(wanted?: string): Promise<Overview> {
    const runs: Overview["runs"] = [];
    for (const folder of runFolders(this.workspace).reverse()) {
      const status = await this.#open(folder)
        .then(statusIn)
        .catch(() => undefined);
      runs.push({
        id: folder.id,
        name: plainLine(status?.name ?? folder.id, 40),
        tone: status ? toneOf(status) : "bad",
      });
    }
    try {
      const run = await this.#open(findRun(this.workspace, wanted));
      return { runs, report: await reportOf(run, await statusIn(run)) };
    } catch (error) {
      return { runs, problem: plain(messageOf(error)) };
    }
  }

  /** A session is named by its place in the journal, so no path ever comes from the caller. */
  async log(wanted: string | undefined, seq: number): Promise<string> {
    const run = await this.#open(findRun(this.workspace, wanted));
    const entry = run.journal().find((one) => one.seq === seq);
    const path = entry?.type === "session.started" ? join(run.folder.dir, entry.log) : "";
    if (!existsSync(path) || !isInside(realpathSync(run.folder.dir), realpathSync(path))) {
      throw new LongRunError("not-found", "The run folder has no log of this session.");
    }
    const text = readFileSync(path, "utf8");
    const notice = text.length > LOG_CHARACTERS ? `[Cut: this is the end. The whole is in ${path}]\n` : "";
    return plain(`${notice}${text.slice(-LOG_CHARACTERS)}`);
  }

  async #open(folder: RunFolder): Promise<Run> {
    const run = this.#runs.get(folder.dir) ?? (await Run.open(folder));
    this.#runs.set(folder.dir, run);
    await run.refresh();
    return run;
  }
}

function statusIn(run: Run): Promise<RunStatus> {
  return statusOf(run.folder, () => run.refresh());
}
