import { type HostSession, writePointer } from "../../store/host-session.js";
import { Run } from "../../store/run.js";
import { reasonToGoOn } from "../../views/send-back.js";
import { type CarriedRun, isCarriedBy } from "./carried-run.js";

/** Why the session has to go on, if it has to. Each time counts against the run's bounds. */
export async function countStop(
  session: HostSession,
  { pointer, folder, state }: CarriedRun,
): Promise<string | undefined> {
  // Copilot runs a project's hooks for Claude Code beside its own, and one stop must not count twice.
  const isCounted = session.eventAt && session.eventAt === pointer.sentBackAt;
  if (isCounted || !reasonToGoOn(state, Date.now())) return undefined;
  const run = await Run.open(folder);
  let reason: string | undefined;
  await run.update((latest) => {
    reason = isCarriedBy(session, latest) ? reasonToGoOn(latest, run.clock.now()) : undefined;
    return reason ? [{ type: "host.sent-back" }] : [];
  });
  if (reason && session.eventAt) writePointer(session, { ...pointer, sentBackAt: session.eventAt });
  return reason;
}
