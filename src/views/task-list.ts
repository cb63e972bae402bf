import type { Task } from "../core/task.js";
import { someOf } from "../core/text.js";
import { columns } from "./columns.js";
import { plainLine } from "./plain.js";

/** A line a task: its state, id and title, and whatever else is known of it. */
export function taskLines(tasks: Task[]): string[] {
  return columns(tasks.map((task) => [task.state, plainLine(task.id), described(task)]));
}

function described({ title, evidence, attempts, dependsOn, optional, optionalBecause, question }: Task): string {
  const asides = [
    evidence,
    attempts > 1 && `${attempts} attempts`,
    dependsOn.length > 0 && `after ${someOf(dependsOn, 5)}`,
    optional && (optionalBecause ? `optional: ${optionalBecause}` : "optional"),
    question,
  ].flatMap((aside) => (aside ? plainLine(aside, 200) : []));
  return `${plainLine(title, 200)}${asides.length > 0 ? ` (${asides.join("; ")})` : ""}`;
}
