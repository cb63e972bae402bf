import type { JournalEntry } from "./core/events.js";
import type { Settings } from "./core/settings.js";
import type { RunStatus } from "./core/state.js";
import { stopEverywhere } from "./commands/run/fleet.js";
import { followRun } from "./commands/inspect/follow.js";
import { openRun as openOnDisk } from "./engine/open.js";
import { draftRun } from "./commands/run/start.js";
import { readStatus } from "./commands/inspect/status.js";
import type { RunFolder } from "./store/run-folder.js";
import { findRun } from "./store/run-folder.js";
import { findWorkspace } from "./store/workspace.js";
import { detach, launchAgain, launchNew } from "./commands/run/launch.js";

export { LongRunError } from "./core/errors.js";
export type { JournalEntry, RunStatus, Settings };

export interface Where {
  /** A folder of the workspace. By default the current one. */
  cwd?: string;
  /** The environment of the agents and the checks. By default this process's. */
  env?: NodeJS.ProcessEnv;
}

/** The options of `longrun run`, named as in `longrun.config.json`. */
export interface StartOptions extends Where, Settings {
  /** It may be left out with `tasks`. */
  mission?: string;
  name?: string;
}

export interface RunHandle {
  readonly id: string;
  /** The run folder. */
  readonly dir: string;
  /** What `longrun status --json` prints. */
  status(): Promise<RunStatus>;
  /** Every event from the first, and new ones as they come, until the run ends or pauses or the signal fires. */
  events(signal?: AbortSignal): AsyncIterable<JournalEntry>;
  /** Pauses the run, and resolves when its processes are gone. */
  stop(): Promise<RunStatus>;
  /** Continues the run in the background. Settings that are given replace its own. */
  resume(settings?: Settings): Promise<void>;
}

/** Starts a run under a supervisor of its own, which goes on if this process ends. */
export async function startRun({
  cwd = process.cwd(),
  env = process.env,
  mission,
  name,
  ...settings
}: StartOptions): Promise<RunHandle> {
  const launch = await launchNew(await draftRun({ cwd, env, mission, name, settings }));
  await detach(launch);
  return handleOf(launch.run.folder);
}

/** A run by its id, a prefix of it or its name. By default the latest. */
export function openRun(run?: string, { cwd = process.cwd(), env = process.env }: Where = {}): RunHandle {
  return handleOf(findRun(findWorkspace(cwd, env), run));
}

function handleOf(folder: RunFolder): RunHandle {
  const { workspace, id, dir } = folder;
  return {
    id,
    dir,
    status: () => readStatus(folder),
    async *events(signal) {
      yield* followRun(await openOnDisk(workspace, id), 0, signal);
    },
    stop: () => stopEverywhere(workspace, id),
    async resume(settings) {
      await detach(await launchAgain(await openOnDisk(workspace, id), workspace.root, settings));
    },
  };
}
