import { words } from "../core/words/index.js";
import { isDiskTrouble, LongRunError, messageOf } from "../core/errors.js";
import type { Reason } from "../core/state.js";
import { oneLine } from "../core/text.js";

export const STOPPED: Reason = { code: "stopped", ...words("run.stopped") };
/** The system sends this signal when it shuts down, so `stop` sends another. */
export const TERMINATED: Reason = { code: "terminated", ...words("run.terminated") };

/** Thrown through whatever the supervisor is doing, to pause the run for this reason. */
export class Halt extends Error {
  constructor(readonly reason: Reason) {
    super(reason.message);
  }
}

/** Whatever ends a supervisor early pauses its run, with the cause and the way on. */
export function reasonFor(error: unknown): Reason {
  if (error instanceof Halt) return error.reason;
  const cause = oneLine(messageOf(error), 600);
  if (isDiskTrouble(error)) return { code: "disk", ...words("run.disk", { cause }) };
  if (error instanceof LongRunError) return { code: error.code, ...error.words, message: cause };
  return { code: "fault", ...words("run.fault", { cause }) };
}
