import type { Check, CheckResult } from "./check.js";
import { EXIT } from "./errors.js";
import type { Note, RunState } from "./state.js";
import type { Task, Work } from "./task.js";
import { type Words, words } from "./words/index.js";

export const FORMAT_VERSION = 1;

/** Where an attempt on a fleet is while no worker has it. */
export const FLEET_QUEUE = "the queue";

const SAME_FAILURES_THAT_BLOCK = 3;
const NOT_PROSE = /\.(csv|json|xlsx?|docx?|pptx?|pdf|png|jpe?g|gif|svg|zip)$/i;

export function taskOf(state: RunState, id: string): Task | undefined {
  return state.tasks.find((task) => task.id === id);
}

/** The tasks that the run cannot complete without. */
export function requiredTasks(state: RunState): Task[] {
  return state.tasks.filter((task) => !task.optional && !(task.origin === "finding" && task.state === "blocked"));
}

export function openTasks(state: RunState): Task[] {
  return requiredTasks(state).filter((task) => task.state !== "done");
}

/** Tasks that can be worked on now, in order; the one whose edits are in the tree comes first. */
export function readyTasks(state: RunState): Task[] {
  const open = openTasks(state);
  const byId = new Map(open.map((task) => [task.id, task]));
  const ready = open.filter((task) => task.state !== "blocked" && waitsFor(task, (id) => byId.get(id)).length === 0);
  const begun = (task: Task): boolean => task.openWork?.inTree || task.state === "active";
  return [...ready.filter(begun), ...ready.filter((task) => !begun(task))];
}

/** The open tasks that come before this one. A task whose edits broke one of them gets to put that right itself. */
export function waitsFor({ dependsOn, openWork }: Task, openTask: (id: string) => Task | undefined): string[] {
  return dependsOn.filter((id) => {
    const first = openTask(id);
    return first !== undefined && !(openWork?.inTree && first.reopenings > 0);
  });
}

export function progressOf(state: RunState): { done: number; total: number; percent: number } {
  const counted = state.tasks.filter((task) => !task.optional);
  const [total, done] = [counted.length, counted.filter((task) => task.state === "done").length];
  return { done, total, percent: total === 0 ? 0 : Math.round((100 * done) / total) };
}

function commandChecks(commands: string[]): Check[] {
  return commands.map((name) => ({ kind: "command", name }));
}

export function ownChecks(task: Task): Check[] {
  return [...commandChecks(task.checks), ...task.gates];
}

export function runWideChecks({ options, testCommand, projectCommands }: RunState): Check[] {
  const discovered = projectCommands ?? (testCommand === null ? [] : [testCommand]);
  return commandChecks(options.checks.length > 0 ? options.checks : discovered);
}

/** Each deliverable must exist and, in research, cite its sources. With none named, the run's documents must. */
export function deliverableChecks(state: RunState): Check[] {
  const present = state.deliverables.map((name): Check => ({ kind: "deliverable", name }));
  if (state.profile !== "research") return present;
  const documents = state.deliverables.length > 0 ? state.deliverables.filter((path) => !NOT_PROSE.test(path)) : ["."];
  return [...present, ...documents.map((name): Check => ({ kind: "sources", name }))];
}

export function sameCheck(one: Check, other: Check): boolean {
  return one.kind === other.kind && one.name === other.name;
}

export function distinctChecks(checks: Check[]): Check[] {
  return [...new Map(checks.map(({ kind, name }) => [`${kind} ${name}`, { kind, name }])).values()];
}

export function resultOf(results: CheckResult[] | undefined, check: Check): CheckResult | undefined {
  return results?.find((result) => sameCheck(result, check));
}

export function liveNotes(state: RunState, ...kinds: Note["kind"][]): Note[] {
  return state.notes.filter((note) => kinds.includes(note.kind) && note.supersededBy === undefined);
}

/** The user's files were being changed, and no supervisor is there to finish that. */
export function isHalfRewound({ moving, state, options }: RunState): boolean {
  return moving !== null && state === "paused" && !options.worktree;
}

/** It has checks, and none of them can prove it. */
export function wasGreenAtEntry({ entry = [] }: Task): boolean {
  return entry.length > 0 && entry.every((result) => result.passed);
}

/** Work that breaks such a note is refused. */
export function binds({ forbid, protect }: Pick<Note, "forbid" | "protect">): boolean {
  return Boolean(forbid?.length || protect?.length);
}

/** Attempts run away from the run's own tree, and their results are merged into it. */
export function isIsolated({ options }: RunState): boolean {
  return options.jobs > 1 || options.temporal !== undefined;
}

export function exitCodeOf({ state, verification }: RunState): number {
  if (state === "blocked") return EXIT.blocked;
  if (state !== "complete") return EXIT.paused;
  return verification.forced || verification.state === "unverified" ? EXIT.unproven : EXIT.ok;
}

export function permissionsOf({
  commit,
  pr,
}: RunState["options"]): Record<"allowCommit" | "allowPush" | "allowPR", boolean> {
  return { allowCommit: commit || pr, allowPush: pr, allowPR: pr };
}

/** A person, or an agent session that is already open, does the work and calls LongRun. */
export function isByHand({ state, driver }: RunState): boolean {
  return state === "paused" && driver === "hand";
}

/** A supervisor is at work, so nobody is there to put the files right between attempts. */
export function isSupervised({ state }: RunState): boolean {
  return state === "running";
}

/** Whatever has changed since LongRun last looked is work, and not the user's own. */
export function editsAreWork({ driver, recoveryState }: RunState): boolean {
  return driver === "hand" || recoveryState.handedOver === true;
}

/** The task whose open work is in the run's files. It may have been dropped since. */
export function taskInTree({ tasks, dropped = [] }: RunState): Task | undefined {
  const isInTree = (task: Task): boolean => task.openWork?.inTree === true;
  return tasks.find(isInTree) ?? dropped.find(isInTree);
}

/** The files as LongRun last saw them. */
export function lastSeenTree(state: RunState): string {
  return taskInTree(state)?.openWork!.tree ?? state.agreed!.tree;
}

/** What a task's submission is about. A recheck looks at the files, and leaves work that is set aside where it is. */
export function workOf({ agreed }: RunState, { openWork, submission }: Task): Work {
  const isMeant = openWork && (openWork.inTree || submission?.outcome !== "recheck");
  return isMeant ? openWork : { base: agreed!.tree, tree: agreed!.tree };
}

/** The bound that the task has reached, if any. */
export function boundReached({ options }: RunState, { refusal, retries, iterations }: Task): Words | undefined {
  const last = refusal && { message: refusal.message, line: refusal.line };
  if (last && refusal.repeats >= SAME_FAILURES_THAT_BLOCK)
    return words("task.same-failure", { times: SAME_FAILURES_THAT_BLOCK, last });
  if (retries > options.maxRetries) return words("task.no-retry", { most: options.maxRetries, last });
  if (iterations >= options.maxIterations) return words("task.no-session", { most: options.maxIterations, last });
  return undefined;
}

/** A review's round is one commit, and a run in a worktree has no branch until it is applied. */
export function commitsEachTask({ options, pullRequest }: RunState): boolean {
  return (options.commit || options.pr) && !pullRequest && !options.worktree;
}
