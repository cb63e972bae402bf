import { createContext } from "preact";
import type { Overview } from "../commands/inspect/viewer.js";
import type { RunState } from "../core/state.js";
import type { Words } from "../core/words/index.js";
import type { Pane } from "../views/report/panes.js";
import type { ActionRequest } from "./actions.js";
import type { Offer } from "./offers.js";

/** What the server answers each time. It leaves `view` out while that is as the page has it. */
export interface Update {
  stamp: string;
  panes: Pane[];
  view?: Overview & { offers?: Offer[]; state?: RunState["state"] };
}

export type Outcome = Words & { kind: "done" | "stale" | "refused" };

/** All that the page is drawn from. The optional parts exist only in the browser. */
export interface Shown extends Required<Update> {
  token: string;
  /** Why what is shown may be out of date. */
  lost?: "gone" | "restarted";
  outcome?: Outcome;
  send?: (request: Omit<ActionRequest, "run">) => Promise<Outcome>;
  /** Set while the browser has not been asked about notifications. */
  askToNotify?: () => void;
}

export const ShownContext = createContext<Shown>(undefined as never);

/** An address on the page's server, about the run that is shown. */
export function urlOf({ token, view }: Shown, path: string, query: Record<string, string> = {}): string {
  return `${path}?${new URLSearchParams({ token, ...(view.report && { run: view.report.runId }), ...query })}`;
}
