import type { PlanChange } from "../core/state.js";
import type { Say } from "../core/words/index.js";
import { plainLine } from "./plain.js";

/** Why the plan changed, and below that the difference. */
export function planChangeLines({ why, added, removed, changed }: PlanChange, say: Say): string[] {
  return [
    say("text.labelled", [plainLine(say.text(why)), ""]).trimEnd(),
    ...added.map((id) => `  + ${plainLine(id)}`),
    ...removed.map((id) => `  - ${plainLine(id)}`),
    ...changedFieldLines(changed, say),
  ];
}

/** What each field held before, and holds now. */
export function changedFieldLines(changed: PlanChange["changed"], say: Say): string[] {
  const beyond = (sign: string, some: string[], others: string[]): string[] =>
    some.filter((one) => !others.includes(one)).map((one) => `    ${sign} ${plainLine(one, 2_000)}`);
  return changed.flatMap(({ task, field, before, after }) => [
    `  ${say("plan.field-of", { task: plainLine(task), field })}`,
    ...beyond("-", before, after),
    ...beyond("+", after, before),
  ]);
}
