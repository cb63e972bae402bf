import { isOnlyTicks } from "../checks/changed.js";
import { EVERY_FAILURE } from "../checks/checker.js";
import { fatesAfter, harmOf } from "../checks/undone.js";
import { mayBeDone } from "../core/acceptance.js";
import type { RunEvent } from "../core/events.js";
import {
  editsAreWork,
  isIsolated,
  isSupervised,
  lastSeenTree,
  ownChecks,
  runWideChecks,
  taskInTree,
} from "../core/queries.js";
import { type Reopening, reopeningsOf, type Scope, suspectsAfter } from "../core/reconcile.js";
import { remarkMade } from "../core/records.js";
import type { RunState } from "../core/state.js";
import { speaker, words } from "../core/words/index.js";
import type { Git } from "../git/git.js";
import { overlay, withFilesOf } from "../git/overlay.js";
import { changesOf } from "../git/trees.js";
import type { Run } from "../store/run.js";
import { withChecker } from "./checking.js";
import { checkoutOf } from "./checkout.js";
import { saveCheckpoint } from "./checkpoints.js";
import { collectSources } from "./collect-sources.js";
import { unmarkOpenTasks } from "./marks.js";

// LongRun records the files when each worker starts and ends. Whatever changes in between workers is the user's.

type Agreed = NonNullable<RunState["agreed"]>;

/** Call it before anything that starts a worker or moves files. Gives the files as they are now. */
export async function takeInEdits(run: Run): Promise<string> {
  const tree = await checkoutOf(run).snapshot();
  const { state } = run;
  const owner = taskInTree(state);
  if (state.driver === "hand" || (tree === lastSeenTree(state) && !owner?.openWork!.unseen)) return tree;
  const isWorkerAtWork = !isIsolated(state) && state.tasks.some(({ session }) => session);
  if (!isWorkerAtWork) return (await reconcileAt(run, "touched", tree)).tree;
  if (owner) await run.record({ type: "task.merged", task: owner.id, base: state.agreed!.tree, tree });
  return tree;
}

/** Takes in the edits since LongRun last looked, and reopens each done task that they have undone or broken. */
export async function reconcile(run: Run, scope: Scope): Promise<Reopening[]> {
  await collectSources(run);
  return (await reconcileAt(run, scope, await checkoutOf(run).snapshot())).reopenings;
}

/** The files without the open work that is in them. */
export async function withoutOpenWork(
  git: Git,
  state: RunState,
  tree: string,
): Promise<{ tree: string; clashes: string[] }> {
  if (!taskInTree(state) || editsAreWork(state)) return { tree, clashes: [] };
  const [edits, { tasks }] = [{ base: lastSeenTree(state), tree }, state.options];
  // A mark that LongRun made before a kill, or took back after a refusal, is no edit of the user's.
  const marks = (await changesOf(git, edits)).find(({ path }) => path === tasks);
  if (marks && (await isOnlyTicks(git, edits, marks, tasks)))
    edits.tree = await withFilesOf(git, tree, edits.base, [marks.path]);
  return overlay(git, state.agreed!.tree, edits);
}

async function reconcileAt(run: Run, scope: Scope, found: string): Promise<{ tree: string; reopenings: Reopening[] }> {
  const checkout = checkoutOf(run);
  await takeInUnseenWork(run, found);
  const { state } = run;
  const [agreed, isWork, owner] = [state.agreed!, editsAreWork(state), taskInTree(state)];
  let [tree, ground] = [found, await withoutOpenWork(checkout.git, state, found)];
  const later = { base: agreed.tree, tree: ground.tree };
  const hasMoved = later.base !== later.tree || (scope !== "touched" && agreed.seen !== undefined);
  const harm = (await fatesAfter(checkout.git, state, later)).map(harmOf);
  const suspects = suspectsAfter(state, scope, hasMoved, harm);
  // Work that is not accepted breaks no finished task, so the checks run without it, or not at all.
  const checks = isWork && owner ? [] : suspects.flatMap(ownChecks);
  const results = await withChecker(run, (checker) =>
    checker.run(ground.tree, checks, EVERY_FAILURE, ground.tree !== tree),
  );
  const reopenings = reopeningsOf(suspects, results, harm);
  if (reopenings.length > 0) await run.record(...reopenings);
  if ((reopenings.length > 0 && (await unmarkOpenTasks(run))) || checks.length > 0) {
    tree = await checkout.snapshot();
    ground = await withoutOpenWork(checkout.git, state, tree);
  }

  const isGone = reopenings.some(({ gone }) => gone);
  const isTakenIn = !isWork || isGone || (isSupervised(state) && !owner);
  const taken = isTakenIn ? await movedTo(checkout.git, agreed, ground.tree, !isWork) : agreed;
  const isThorough = scope !== "touched" && hasMoved;
  const recheck = isThorough || (scope === "all" && isSupervised(state)) ? mayBeDone(run.state, isThorough) : [];
  const events: RunEvent[] =
    ground.clashes.length === 0
      ? []
      : [remarkMade("notice", words("remark.edits-overlap", { files: ground.clashes }), owner?.id)];
  if (isThorough && taken.tree === tree && (isSupervised(state) || isGone)) {
    const now = await withChecker(run, (checker) => checker.run(tree, runWideChecks(state)));
    events.push({ type: "run.reconciled", tree, recheck, agreed: { ...taken, checks: now, seen: undefined } });
    await saveCheckpoint(
      run,
      { kind: "reconcile", message: speaker(run.state.naming.language)("checkpoint.found"), tree },
      events,
    );
  } else if (taken !== agreed || recheck.length > 0 || isSupervised(state) || (owner && tree !== lastSeenTree(state))) {
    await run.record(...events, {
      type: "run.reconciled",
      tree,
      recheck,
      agreed: taken === agreed ? undefined : taken,
    });
  }
  return { tree, reopenings };
}

/** The user's edits move the test baseline. Edits that are work do not. */
async function movedTo(git: Git, agreed: Agreed, tree: string, isUsers: boolean): Promise<Agreed> {
  if (tree === agreed.tree) return agreed;
  const files = isUsers ? (await changesOf(git, { base: agreed.tree, tree })).map(({ path }) => path) : [];
  const [original, latest] = await Promise.all([
    withFilesOf(git, agreed.yardstick.original, tree, files),
    withFilesOf(git, agreed.yardstick.latest, tree, files),
  ]);
  return { ...agreed, tree, seen: agreed.seen ?? agreed.tree, yardstick: { original, latest } };
}

/** Nobody saw that worker end, so its edits cannot be told from the user's since. They are saved, and the user is told. */
async function takeInUnseenWork(run: Run, tree: string): Promise<void> {
  const { id: task, openWork } = taskInTree(run.state) ?? {};
  if (task === undefined || !openWork?.unseen) return;
  const seen: RunEvent = { type: "task.merged", task, base: openWork.base, tree };
  const files = (await changesOf(checkoutOf(run).git, { base: openWork.tree, tree })).map(({ path }) => path);
  if (files.length === 0) {
    await run.record(seen);
    return;
  }
  const saved = await saveCheckpoint(
    run,
    { kind: "reconcile", message: speaker(run.state.naming.language)("checkpoint.cut-short"), tree },
    [seen],
  );
  const said = words("remark.unseen-edits", { files: files.slice(0, 50), checkpoint: saved.id });
  await run.record(remarkMade("notice", said, task));
}
