import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { ApplicationFailure, Context } from "@temporalio/activity";
import { runCommand } from "../checks/command.js";
import type { AgentFailure } from "../core/session.js";
import { words } from "../core/words/index.js";
import { withoutSetup, workIn } from "../engine/places/in-worktrees.js";
import type { AttemptOutcome } from "../engine/places/place.js";
import { type SandboxOptions, sandboxFor } from "../engine/sandbox.js";
import { changesOf } from "../git/trees.js";
import { LOG_FILE, type Order, type Site, withholdGitHubTokens } from "../roles/session.js";
import { workspaceAt } from "../store/workspace.js";
import { systemClock } from "../system/clock.js";
import { readIfThere } from "../system/files.js";
import { alsoWriting, type Denial } from "../system/sandbox/sandbox.js";
import { redactor } from "../system/secrets.js";
import type { Clone, Clones } from "./clones.js";
import { workingNotes, writeNotes } from "./notes.js";
import {
  BEAT_MS,
  CUT_SHORT,
  type Job,
  type JobResult,
  type Notes,
  type Parcel,
  type Progress,
  SETUP_FAILED,
  SILENCE_MS,
} from "./protocol.js";
import { causeOf } from "./server.js";

const REPLY_CHARS = 8_000;
const RECENT_ACTIONS = 10;
/** Failures that say something of this machine's login or programs, and nothing of the others'. */
const MINE: AgentFailure["class"][] = ["limit", "account-limit", "model-limit", "quota", "auth", "missing"];

export interface Machine {
  name: string;
  clones: Clones;
  /** If this machine has a sandbox of its own, no job can widen it. */
  sandbox: SandboxOptions;
  /** Fires when the worker is leaving, and wants its agents ended and their work handed back. */
  handBack: AbortSignal;
  /** Fires when it is leaving whether or not that has succeeded. */
  giveUp: AbortSignal;
}

/** The activity: fetch the code, run the agent, and push what came of it. */
export async function work(job: Job, machine: Machine): Promise<JobResult> {
  const context = Context.current();
  const { attempt: take, heartbeatDetails: before } = context.info;
  const starts = (before as Progress | undefined)?.starts ?? 0;
  const progress: Progress = {
    take,
    starts,
    worker: machine.name,
    doing: words("fleet.fetching"),
    recent: [],
    actions: 0,
  };
  const began = Date.now();
  const signal = AbortSignal.any([context.cancellationSignal, machine.handBack]);
  const untouched: JobResult = { worker: machine.name, starts, outcome: CUT_SHORT };
  const clone = machine.clones.of(job.remote);
  const beating = setInterval(() => context.heartbeat(progress), BEAT_MS);
  try {
    await clone.fetch(job, signal);
    const finished = take > 1 && (await finishedEarlier(job, clone, signal));
    if (finished || starts >= job.mostStarts) return finished || untouched;
    const parcel = await inSlot(job, machine, progress, signal);
    progress.doing = words("fleet.sending");
    // The run may have ended without this worker, and would not remove one more ref.
    const mayBeLate = Date.now() - began > SILENCE_MS;
    const result = {
      ref: `${job.resultRefs}${take}`,
      commit: await clone.remote.wrap(parcel.answer.outcome.tree!, job.start.commit, parcel),
    };
    for (;;) {
      try {
        if (mayBeLate && (await clone.remote.list(job.start.ref, machine.giveUp)).length === 0) return untouched;
        await clone.remote.push([`${result.commit}:${result.ref}`], machine.giveUp);
        return { ...parcel.answer, result };
      } catch (error) {
        if (signal.aborted) throw error;
        progress.stuck ??= causeOf(error);
        progress.doing = words("fleet.reconnecting", {
          whom: words("fleet.remote", { url: job.remote }),
          cause: progress.stuck,
        });
        await systemClock.sleep(BEAT_MS, signal);
      }
    }
  } catch (error) {
    if (signal.aborted) return untouched;
    throw error;
  } finally {
    clearInterval(beating);
    context.heartbeat(progress);
  }
}

/** While the server was away, a worker may have finished the job and been unable to say so. */
async function finishedEarlier(job: Job, { remote }: Clone, signal: AbortSignal): Promise<JobResult | undefined> {
  for (const result of await remote.list(job.resultRefs, signal)) {
    await remote.fetch(result.ref, signal);
    const { answer } = (await remote.unwrap<Parcel>(result.commit)).message;
    if (answer.outcome.ending.kind !== "stopped") return { ...answer, result };
  }
  return undefined;
}

async function inSlot(job: Job, machine: Machine, progress: Progress, signal: AbortSignal): Promise<Parcel> {
  const { name, clones } = machine;
  const clone = clones.of(job.remote);
  const readyFor = `${dirname(job.start.ref)} ${job.setup}`;
  const slot = clone.takeSlot(readyFor);
  const runDir = mkdtempSync(join(tmpdir(), "longrun-fleet-"));
  try {
    const [worktree, { message: notes }] = await Promise.all([
      clone.layOut(slot, job.start.tree, readyFor),
      clone.remote.unwrap<Notes>(job.start.commit),
    ]);
    const artifacts = join(runDir, "artifacts");
    mkdirSync(artifacts);
    writeNotes(runDir, notes);
    const shared = { cwd: slot.dir, env: { ...clones.env, PWD: slot.dir }, owner: clones.owner, signal };
    const denials: Denial[] = [];
    const sandboxOf = (session?: Order) => {
      const options = machine.sandbox.sandbox ? machine.sandbox : (job.sandbox ?? {});
      const sandbox = sandboxFor(options, workspaceAt(slot.dir, clones.env), slot.dir, session);
      return sandbox && { ...sandbox, onDenials: async (more: Denial[]) => denials.push(...more) };
    };
    if (job.setup && !slot.readyFor) {
      progress.doing = words("fleet.setting-up");
      const { result } = await runCommand(job.setup, {
        ...shared,
        timeoutMs: job.checkTimeoutMs,
        sandbox: sandboxOf(),
      });
      if (!result.passed)
        throw ApplicationFailure.nonRetryable(`--setup failed on ${name}: ${result.output}`, SETUP_FAILED);
      slot.bySetup = await changesOf(worktree.git, { base: job.start.tree, tree: await worktree.snapshot() });
    }
    slot.readyFor = readyFor;

    progress.doing = words("fleet.working");
    progress.starts += 1;
    Context.current().heartbeat(progress);
    const onActivity: Site["onActivity"] = (action) => {
      if (action.type === "text") return;
      progress.recent = [...progress.recent, action].slice(-RECENT_ACTIONS);
      progress.actions += 1;
    };
    const order = { ...job.order, prompt: job.order.prompt.replaceAll(job.runDir, () => runDir) };
    const sandbox = alsoWriting(sandboxOf(order), artifacts);
    const site = { ...shared, sandbox, env: { ...shared.env }, folder: runDir, now: Date.now, onActivity };
    if (job.pr) withholdGitHubTokens(site.env, order.agent);
    const outcome = bounded(await workIn(worktree, order, site), name);
    outcome.tree = await withoutSetup(worktree.git, { base: job.start.tree, tree: outcome.tree! }, slot.bySetup);
    return {
      answer: { worker: name, starts: progress.starts, outcome, denials },
      notes: JSON.parse(redactor(clones.env)(JSON.stringify(workingNotes(runDir, notes)))),
      log: readIfThere(join(runDir, LOG_FILE)) ?? "",
    };
  } finally {
    slot.isFree = true;
    rmSync(runDir, { recursive: true, force: true });
  }
}

function bounded({ ending, reply, ...outcome }: AttemptOutcome, worker: string): AttemptOutcome {
  const isMine = ending.kind === "failed" && MINE.includes(ending.failure.class);
  return {
    ...outcome,
    ending: isMine ? { ...ending, failure: { ...ending.failure, worker } } : ending,
    reply: reply.slice(-REPLY_CHARS),
  };
}
