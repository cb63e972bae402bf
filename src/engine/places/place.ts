import type { Order, SessionOutcome } from "../../roles/session.js";

export interface Attempt {
  order: Order;
  /** The run's tree, against which the work is measured. */
  base: string;
  /** The tree to start from: `base`, with the task's earlier work laid over it. */
  from: string;
  /** Where the session's files go, from the run folder. */
  folder: string;
  signal: AbortSignal;
}

export interface AttemptOutcome extends SessionOutcome {
  /** The files afterwards, when they are not the run's own. */
  tree?: string;
}

/** Where attempts run: in the run's own folder, in worktrees, or on other machines. */
export interface Place {
  name: string;
  attempt(attempt: Attempt): Promise<AttemptOutcome>;
  /** Clears up when the supervisor leaves. */
  close(): Promise<void>;
}
