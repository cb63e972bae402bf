import { changesTo } from "../../core/plan-rules.js";
import type { PlanChange } from "../../core/state.js";
import { type Words, words } from "../../core/words/index.js";
import { LongRunError } from "../../core/errors.js";
import { freshTaskId, taskSpec } from "../../core/new-run.js";
import { taskOf } from "../../core/queries.js";
import type { Task } from "../../core/task.js";
import { locateGraphProblem } from "../../core/task-graph.js";
import type { TaskSpec } from "../../core/task-spec.js";
import type { Run } from "../../store/run.js";
import type { Workspace } from "../../store/workspace.js";
import { besideOrByHand, byHand } from "../../engine/by-hand.js";
import { findTask, refuseAgents } from "../../engine/open.js";
import { requireReady } from "./done.js";

export type TaskChanges = Partial<Omit<TaskSpec, "id" | "done">>;

export function addTask(
  workspace: Workspace,
  wanted: string | undefined,
  given: TaskChanges & { id?: string; title: string },
): Promise<Task> {
  return changingTerms(workspace, wanted, async (run) => {
    let id = "";
    await run.update(({ tasks }) => {
      id = given.id?.trim() || freshTaskId(tasks, "t", tasks.length + 1);
      const spec = { ...taskSpec(id, given.title, cleaned(run, given)), id };
      requireOrder([...tasks, spec]);
      return [{ type: "tasks.added", tasks: [spec], origin: "hand" }];
    });
    return id;
  });
}

/** `replaced` says what the task held before. */
export async function editTask(
  workspace: Workspace,
  wanted: string | undefined,
  name: string,
  given: TaskChanges,
): Promise<Task & { replaced: PlanChange["changed"] }> {
  let replaced: PlanChange["changed"] = [];
  const edited = await changingTerms(workspace, wanted, async (run) => {
    const { id } = findTask(run, name);
    await run.update(({ tasks }) => {
      const changes = cleaned(run, given);
      if (Object.keys(changes).length === 0)
        throw new LongRunError("bad-input", words("task.nothing-to-change", { task: id }));
      requireOrder(tasks.map((task) => (task.id === id ? { ...task, ...changes } : task)));
      replaced = changesTo(findTask(run, id), changes);
      return [{ type: "task.edited", task: id, changes }];
    });
    return id;
  });
  return { ...edited, replaced };
}

/** `said` names the edits that were set aside with it, or says that its code stays. */
export async function dropTask(
  workspace: Workspace,
  wanted: string | undefined,
  name: string,
): Promise<{ task: Task; said: Words[] }> {
  refuseAgents(workspace, "change its tasks");
  const { run, task, from } = await besideOrByHand(workspace, wanted, async (opened) => {
    const found = { run: opened, task: findTask(opened, name), from: opened.state.journal.bytes };
    await opened.record({ type: "task.dropped", task: found.task.id });
    return found;
  });
  const remarks = run.journal(from).flatMap((entry) => (entry.type === "remark.made" ? entry.remark : []));
  const stays = task.state === "done" && task.work?.files.length ? [words("task.code-stays", { task: task.id })] : [];
  return { task, said: [...stays, ...remarks] };
}

export function startTask(workspace: Workspace, wanted: string | undefined, name: string): Promise<Task> {
  refuseAgents(workspace, "take up another task");
  return byHand(workspace, wanted, async (run) => {
    const task = openTask(run, name);
    requireReady(run.state, task);
    return taskOf(await run.record({ type: "task.started", task: task.id }), task.id)!;
  });
}

export function blockTask(
  workspace: Workspace,
  wanted: string | undefined,
  name: string,
  question: string,
): Promise<Task> {
  refuseAgents(workspace, "block a task by command");
  if (question.trim() === "") throw new LongRunError("bad-input", words("task.block-needs-question", { task: name }));
  return byHand(workspace, wanted, async (run) => {
    const { id } = openTask(run, name);
    return taskOf(await run.record({ type: "task.blocked", task: id, question: question.trim() }), id)!;
  });
}

/** A live supervisor runs the checks of a new task itself. By hand they run now, before the work begins. */
async function changingTerms(
  workspace: Workspace,
  wanted: string | undefined,
  change: (run: Run) => Promise<string>,
): Promise<Task> {
  refuseAgents(workspace, "change its tasks");
  const [run, id] = await besideOrByHand(workspace, wanted, async (one) => [one, await change(one)] as const);
  return taskOf(run.state, id)!;
}

function openTask(run: Run, name: string): Task {
  const task = findTask(run, name);
  if (task.state !== "done") return task;
  throw new LongRunError("bad-input", words("task.already-done", { task: task.id }));
}

/** An empty value empties its list. */
function cleaned(
  run: Run,
  { title, optional, criteria, checks, mayEdit, images, dependsOn }: TaskChanges,
): TaskChanges {
  if (title?.trim() === "") throw new LongRunError("bad-input", words("task.needs-title"));
  const filled = (list?: string[]): string[] | undefined => list?.map((item) => item.trim()).filter(Boolean);
  const lists = {
    criteria: filled(criteria),
    checks: filled(checks),
    mayEdit: filled(mayEdit),
    images: filled(images),
  };
  const all = {
    title: title?.trim(),
    optional,
    ...lists,
    dependsOn: filled(dependsOn)?.map((name) => findTask(run, name).id),
  };
  return Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined));
}

function requireOrder(tasks: Pick<Task, "id" | "dependsOn">[]): void {
  const problem = locateGraphProblem(tasks)?.problem;
  if (problem) throw new LongRunError("bad-input", problem);
}
