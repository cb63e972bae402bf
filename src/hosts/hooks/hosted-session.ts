import { permissionsOf } from "../../core/queries.js";
import { type HostSession, readPointer, writePointer } from "../../store/host-session.js";
import type { CarriedRun } from "./carried-run.js";
import { claimIn, type Permission, permissionsFor, type ToolCall } from "./tool-call.js";

// These run on every tool call of every session, so whatever is rarely needed is imported late.

const DEEDS: Record<Permission, string> = {
  allowCommit: "a commit",
  allowPush: "a push",
  allowPR: "a pull request",
};

/** What the session of a run is told at its start, and after a compaction. */
export async function sessionContext(session: HostSession): Promise<string | undefined> {
  const bound = await runOf(session);
  if (!bound) return undefined;
  const { pointer, state } = bound;
  if (pointer.compacted) writePointer(session, { ...pointer, compacted: false });
  const { contextOf } = await import("../../commands/inspect/context.js");
  return [
    `This session carries LongRun's run ${state.runId}, in ${pointer.root}`,
    (await contextOf(bound.folder.workspace, state.runId)).text,
    "`longrun context --full` prints the whole brief. Only task_done completes a task, and only finalize the run.",
  ].join("\n");
}

/** Copilot has no hook after a compaction, so the context follows with the next tool's result. */
export async function noteCompaction(session: HostSession): Promise<void> {
  const bound = await runOf(session);
  if (bound) writePointer(session, { ...bound.pointer, compacted: true });
}

/** Why a tool may not be called, if it may not. */
export async function objectionTo(session: HostSession, call: ToolCall): Promise<string | undefined> {
  if (session.env.LONGRUN_ROLE) {
    const [needed] = await permissionsFor(call);
    return (
      needed && `An agent of a run may not make ${DEEDS[needed]}. Leave the work in the tree for LongRun to check.`
    );
  }
  // In autopilot, Copilot stops by calling this tool, and then ignores what the stop hook says.
  if (call.tool === "task_complete") return sendBack(session);
  const needs = readPointer(session) ? await permissionsFor(call) : [];
  const bound = needs.length > 0 ? await runOf(session) : undefined;
  const denied = bound && needs.find((needed) => !permissionsOf(bound.state.options)[needed]);
  if (!denied) return undefined;
  const advice = "Leave the work in the tree. If the user asks for it, the run has to be finalized or stopped first.";
  return `The policy.json of run ${bound.folder.id} does not allow ${DEEDS[denied]} (${denied} is false). ${advice}`;
}

/** Binds the session if the call took a run up, logs an error, and gives the context if it is due. */
export async function afterCall(session: HostSession, call: ToolCall): Promise<string | undefined> {
  // The supervisor keeps the log of its own agents.
  if (session.env.LONGRUN_ROLE) return undefined;
  const claim = await claimIn(call, session.cwd);
  if (claim) await (await import("./bind-session.js")).bindSession(session, claim, call.output + (call.error ?? ""));
  const bound = call.error === undefined ? undefined : await runOf(session);
  if (bound) {
    const { logActivity } = await import("../../store/activity-log.js");
    logActivity(bound.folder, { session: session.id, type: "tool-error", name: call.tool, detail: call.error });
  }
  return readPointer(session)?.compacted ? sessionContext(session) : undefined;
}

/** What to tell an agent that wants to stop, if it has to go on. */
export async function sendBack(session: HostSession): Promise<string | undefined> {
  const bound = await runOf(session);
  return bound && (await import("./count-stop.js")).countStop(session, bound);
}

async function runOf(session: HostSession): Promise<CarriedRun | undefined> {
  const pointer = session.env.LONGRUN_ROLE ? undefined : readPointer(session);
  return pointer && (await import("./carried-run.js")).carriedRun(session, pointer);
}
