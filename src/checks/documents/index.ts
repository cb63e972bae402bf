import type { Check } from "../../core/check.js";
import { checklistProblems } from "./checklist.js";
import { deliverableProblems } from "./deliverable.js";
import type { DocumentSite } from "./site.js";

type Kind = Exclude<Check["kind"], "command" | "hidden">;

const KINDS: Record<Kind, (site: DocumentSite, name: string) => string[] | Promise<string[]>> = {
  deliverable: ({ checkout }, name) => deliverableProblems(checkout.dir, name),
  checklist: ({ checkout }, name) => checklistProblems(checkout.dir, name),
  sources: async (site, name) => (await import("./sources.js")).sourceProblems(site, name),
};

export async function documentProblems(site: DocumentSite, kind: Kind, name: string): Promise<string[]> {
  return KINDS[kind](site, name);
}
