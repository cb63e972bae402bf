import type { TaskSpec } from "../core/task-spec.js";
import type { Words } from "../core/words/index.js";
import type { Source, Span } from "./source.js";

/** What a task file holds. */
export interface Plan {
  /** In the order to run them, with unique ids and sound dependencies. */
  tasks: TaskSpec[];
  /** What looks like work and is no task. Optional tasks are not here: they are tasks, and say why. */
  notTaken: (Words & { text: string; lineNumber: number })[];
  /** What must be true of the whole run. */
  criteria: string[];
  /** The text that belongs to no one task, as Markdown. */
  background: string;
}

/** One way to write a plan. Gives nothing for a file that is written in another way. */
export type Format = (source: Source) => PlanFile | undefined;

export interface PlanFile {
  /** The dependencies are not looked at yet. */
  read(): { tasks: FoundTask[]; skipped?: Skipped[]; criteria?: string[]; background?: string };
  marks(): Mark[];
  /** The edits that take every done mark out. */
  blanks(): Edit[];
}

export interface FoundTask {
  spec: TaskSpec;
  /** Its offset in the file. */
  start: number;
}

export interface Skipped {
  text: string;
  start: number;
  why: Words;
}

/** How the file says whether a task is done. */
export interface Mark {
  id: string;
  hasOwnId: boolean;
  title: string;
  done: boolean;
  places: Place[];
}

/** Where a done mark is, or would go, and what to write over that span. */
export interface Place extends Span {
  write(done: boolean): string;
}

export type Edit = Span & { text: string };

export function editsFor(places: Place[], done: boolean): Edit[] {
  return places.map((place) => ({ start: place.start, end: place.end, text: place.write(done) }));
}

/** The fields of a task that is listed but not run for this reason; nothing without one. */
export function optionalFields(why: Words | undefined): Partial<TaskSpec> {
  return why ? { optional: true, optionalBecause: why.message, optionalReason: why } : {};
}
