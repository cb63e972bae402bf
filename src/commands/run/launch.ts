import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { LongRunError } from "../../core/errors.js";
import type { Settings } from "../../core/settings.js";
import { words } from "../../core/words/index.js";
import { requireFleet } from "./fleet.js";
import { resumption } from "./resume.js";
import { createRun, type Draft } from "./start.js";
import { markLatest } from "../../store/pointers.js";
import type { Run } from "../../store/run.js";
import { SupervisorLock } from "../../store/supervisor-lock.js";
import { workLockOf } from "../../store/supervisor-record.js";
import type { Workspace } from "../../store/workspace.js";
import { isLocked } from "../../system/lock.js";
import { prepareGit } from "../../engine/checkout.js";
import { requireSandbox } from "../../engine/sandbox.js";

/** A run that is `running`, and the right to supervise it: for `supervise`, or for `detach`. */
export interface Launch {
  run: Run;
  lock: SupervisorLock;
  /** The value of `journal.bytes` at which this supervisor's story begins. */
  from: number;
}

export async function launchNew(draft: Draft): Promise<Launch> {
  await requireFleet(draft.first.options, draft.workspace);
  await requireSandbox(draft.first.options, draft.workspace);
  await prepareGit(draft.workspace);
  const needsBranch = draft.first.options.pr && !draft.first.pullRequest;
  return withSupervisorLock(draft.workspace, draft.first.runId, async (lock) => ({
    run: await createRun(needsBranch ? await (await import("./pull-request.js")).onOwnBranch(draft) : draft),
    lock,
    from: 0,
  }));
}

/** `asked` is a person's `resume`, as against a heartbeat's. */
export async function launchAgain(run: Run, cwd: string, settings: Settings = {}, asked = true): Promise<Launch> {
  const { workspace, id } = run.folder;
  const { options } = run.preview(resumption(run, cwd, settings, asked));
  await requireFleet(options, workspace);
  await requireSandbox(options, workspace);
  return withSupervisorLock(workspace, id, async (lock) => {
    const from = (await run.refresh()).journal.bytes;
    const needsBranch = options.pr && !run.state.options.pr;
    const branched = needsBranch ? [await (await import("./pull-request.js")).ownBranchFor(run, options)] : [];
    await run.update(() => [...branched, ...resumption(run, cwd, settings, asked)]);
    markLatest(run.folder, run.state);
    return { run, lock, from };
  });
}

/** Hands the run to a supervisor in a session of its own, which inherits the lock. Gives its process id. */
export async function detach({ run, lock }: Launch): Promise<number> {
  const { workspace, id, dir } = run.folder;
  const log = openSync(join(dir, "supervisor.log"), "a");
  try {
    const entry = fileURLToPath(new URL("supervisor.js", import.meta.url));
    const child = spawn(process.execPath, [entry, id], {
      cwd: workspace.root,
      env: workspace.env,
      detached: true,
      stdio: ["ignore", log, log, lock.fd],
    });
    await once(child, "spawn");
    child.unref();
    lock.announce({ pid: child.pid!, runId: id });
    return child.pid!;
  } finally {
    closeSync(log);
    closeSync(lock.fd);
  }
}

async function withSupervisorLock(
  workspace: Workspace,
  runId: string,
  begin: (lock: SupervisorLock) => Promise<Launch>,
): Promise<Launch> {
  const lock = await SupervisorLock.take(workspace);
  try {
    if (isLocked(workLockOf(workspace))) throw new LongRunError("busy", words("start.busy"));
    lock.announce({ pid: process.pid, runId });
    return await begin(lock);
  } catch (error) {
    lock.release();
    throw error;
  }
}
