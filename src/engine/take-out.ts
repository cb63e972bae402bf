import { worseThan } from "../checks/checker.js";
import { asPassed, gotWorse } from "../core/acceptance.js";
import { commitsEachTask, ownChecks, resultOf, runWideChecks, taskOf } from "../core/queries.js";
import type { Task } from "../core/task.js";
import { oneLine } from "../core/text.js";
import { words } from "../core/words/index.js";
import { overlay, reversed, withFilesOf } from "../git/overlay.js";
import { changesOf } from "../git/trees.js";
import type { Run } from "../store/run.js";
import { withChecker } from "./checking.js";
import { gitOf } from "./checkout.js";
import { setAside } from "./checkpoints.js";
import { commitWork } from "./commit.js";
import { unmarkOpenTasks } from "./marks.js";
import { takeInEdits } from "./reconcile.js";

/** Takes a rejected task's changes out of the files, unless later work rests on them. */
export async function takeOut(run: Run, id: string): Promise<void> {
  const [git, now] = [gitOf(run), await takeInEdits(run)];
  const task = taskOf(run.state, id)!;
  const agreed = run.state.agreed!;
  const { tree, clashes } = await without(run, task, now);
  const names =
    tree === now && clashes.length === 0 ? [] : clashes.length > 0 ? clashes : await restingOn(run, task, tree);
  // Checks take time. If the user has edited meanwhile, the loop comes back to this step.
  if ((await takeInEdits(run)) !== now) return;
  if (names.length > 0) {
    const stays = words("task.stays-in-place", { why: words("task.others-rest-on-it", { names }) });
    await run.record({ type: "task.taken-out", task: id, stays });
  } else {
    const ground = now === agreed.tree ? tree : (await without(run, task, agreed.tree)).tree;
    const files = (await changesOf(git, { base: agreed.tree, tree: ground })).map(({ path }) => path);
    const original = await withFilesOf(git, agreed.yardstick.original, ground, files);
    const after = {
      ...agreed,
      tree: ground,
      seen: agreed.seen ?? agreed.tree,
      yardstick: { original, latest: ground },
    };
    await setAside(run, { base: now, tree }, words("aside.rejected"), id, [
      { type: "task.taken-out", task: id, agreed: after },
    ]);
    if (task.commit && commitsEachTask(run.state))
      await commitWork(run, { base: now, tree }, `Take out "${oneLine(task.title, 150)}"\n\n${task.rejected!.why}`);
  }
  await unmarkOpenTasks(run);
}

/** The marks in the task file are left to `unmarkOpenTasks`. */
async function without(run: Run, { history = [] }: Task, from: string): Promise<{ tree: string; clashes: string[] }> {
  const [git, { tasks }] = [gitOf(run), run.state.options];
  let tree = from;
  const clashes: string[] = [];
  for (const work of history.toReversed()) {
    const undone = await overlay(git, tree, reversed(work), { keep: true });
    tree = undone.tree;
    clashes.push(...undone.clashes.filter((path) => path !== tasks));
  }
  return { tree: await withFilesOf(git, tree, from, tasks ? [tasks] : []), clashes };
}

/** The done tasks that depend on it, and the checks that would break without it. */
async function restingOn(run: Run, task: Task, tree: string): Promise<string[]> {
  const { tasks, checkpoints, agreed, start } = run.state;
  const done = tasks.filter(({ state }) => state === "done");
  const dependents = done.flatMap(({ id, dependsOn }) => (dependsOn.includes(task.id) ? id : []));
  const last = checkpoints.findLast(({ kind }) => kind === "task")?.task;
  if (dependents.length > 0 || done.length === 0 || last === task.id) return dependents;
  const own = done.flatMap(ownChecks).filter(({ kind, name }) => kind === "command" && !task.checks.includes(name));
  // What the task itself turned green may go red again.
  const suite = runWideChecks(run.state).map((check) => {
    const atStart = resultOf(start!.checks, check);
    return atStart?.passed === false ? atStart : resultOf(agreed!.checks, check);
  });
  const before = [...suite.filter((result) => result !== undefined), ...asPassed(own)];
  const results = await withChecker(run, (checker) => checker.run(tree, before, worseThan(before), true));
  return results.flatMap((result) => (gotWorse(result, resultOf(before, result)) ? oneLine(result.name, 80) : []));
}
