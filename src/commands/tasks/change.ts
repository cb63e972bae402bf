import { LongRunError } from "../../core/errors.js";
import { freshTaskId, taskSpec } from "../../core/new-run.js";
import { taskOf } from "../../core/queries.js";
import type { Task } from "../../core/task.js";
import { graphProblem } from "../../core/task-graph.js";
import type { TaskSpec } from "../../core/task-spec.js";
import type { Run } from "../../store/run.js";
import { liveSupervisor } from "../../store/supervisor-record.js";
import type { Workspace } from "../../store/workspace.js";
import { byHand } from "../../engine/by-hand.js";
import { findTask, refuseAgents, withRun } from "../../engine/open.js";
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

export function editTask(
  workspace: Workspace,
  wanted: string | undefined,
  name: string,
  given: TaskChanges,
): Promise<Task> {
  return changingTerms(workspace, wanted, async (run) => {
    const { id } = findTask(run, name);
    await run.update(({ tasks }) => {
      const changes = cleaned(run, given);
      if (Object.keys(changes).length === 0) {
        throw new LongRunError(
          "bad-input",
          `Nothing to change. For example: longrun task edit ${id} --check "npm test"`,
        );
      }
      requireOrder(tasks.map((task) => (task.id === id ? { ...task, ...changes } : task)));
      return [{ type: "task.edited", task: id, changes }];
    });
    return id;
  });
}

export function dropTask(workspace: Workspace, wanted: string | undefined, name: string): Promise<Task> {
  refuseAgents(workspace, "change its tasks");
  return withRun(workspace, wanted, async (run) => {
    const task = findTask(run, name);
    await run.record({ type: "task.dropped", task: task.id });
    return task;
  });
}

export function startTask(workspace: Workspace, wanted: string | undefined, name: string): Promise<Task> {
  refuseAgents(workspace, "take up another task");
  return byHand(workspace, wanted, async (run) => {
    const task = openTask(run, name);
    requireReady(run, task);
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
  if (question.trim() === "")
    throw new LongRunError("bad-input", `Say what blocks it: longrun task block ${name} "Which database?"`);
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
  const opened = (await liveSupervisor(workspace)) ? withRun : byHand;
  const [run, id] = await opened(workspace, wanted, async (one) => [one, await change(one)] as const);
  return taskOf(run.state, id)!;
}

function openTask(run: Run, name: string): Task {
  const task = findTask(run, name);
  if (task.state !== "done") return task;
  throw new LongRunError("bad-input", `Task ${task.id} is done. Add another, or go back with: longrun rewind`);
}

/** An empty value empties its list. */
function cleaned(
  run: Run,
  { title, optional, criteria, checks, mayEdit, images, dependsOn }: TaskChanges,
): TaskChanges {
  if (title?.trim() === "")
    throw new LongRunError("bad-input", 'A task needs a title, such as "Add the articles API".');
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
  const problem = graphProblem(tasks);
  if (problem) throw new LongRunError("bad-input", problem);
}
