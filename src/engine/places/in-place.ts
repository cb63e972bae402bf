import type { Run } from "../../store/run.js";
import { checkoutOf } from "../checkout.js";
import type { Place } from "./place.js";
import { holdSession } from "../../roles/session.js";
import { siteFor } from "../sites.js";

/** The agent edits the run's own files, which are already as the attempt should find them. */
export function inPlace(run: Run): Place {
  return {
    name: "workspace",
    attempt: ({ order, folder, signal }) =>
      holdSession(order, siteFor(run, order, checkoutOf(run).dir, folder, signal)),
    close: async () => {},
  };
}
