import { rmSync } from "node:fs";
import { join } from "node:path";
import type { RunEvent } from "../core/events.js";
import type { Checkpoint, RunState } from "../core/state.js";
import type { Work } from "../core/task.js";
import { oneLine, someOf } from "../core/text.js";
import { iso } from "../core/time.js";
import { english, type Words } from "../core/words/index.js";
import type { Run } from "../store/run.js";
import { keepDocuments, serialize } from "../store/state-file.js";
import { commonDirOf } from "../store/workspace.js";
import { checkoutOf, gitOf } from "./checkout.js";
import { changesOf, readFileAt } from "../git/trees.js";

export type NewCheckpoint = Pick<Checkpoint, "kind" | "message" | "task" | "tree">;

export function refOf(run: Run): string {
  return `refs/longrun/${run.folder.id}`;
}

/** The ref is written only under the state's lock, so under that lock git's own can only be a killed process's. */
export function unlockRef(run: Run): void {
  rmSync(join(commonDirOf(run.folder.workspace.gitDir), `${refOf(run)}.lock`), { force: true });
}

/** Records the events together with a commit that holds the code and the state that they lead to, if they still apply. */
export async function saveCheckpoint(
  run: Run,
  what: NewCheckpoint,
  events: RunEvent[] = [],
  isCurrent: (state: RunState) => boolean = () => true,
): Promise<Checkpoint> {
  keepDocuments(run.folder);
  const state = await run.update(async (now) => {
    if (!isCurrent(now)) return [];
    const message = run.redact(oneLine(what.message, 200));
    const checkpoint = { ...what, message, id: `c${now.checkpoints.length + 1}`, at: iso(run.clock.now()) };
    const commit = await writeCommit(run, checkpoint, run.preview(events));
    return [...events, { type: "checkpoint.saved", checkpoint: { ...checkpoint, commit } }];
  });
  return state.checkpoints.at(-1)!;
}

/** For a run that is put down, perhaps for weeks: `git gc` is not to take the work that no checkpoint holds yet. */
export async function keepOpenWork(run: Run): Promise<void> {
  if (openTrees(run.state).length === 0 || run.state.checkpoints.length === 0) return;
  await run.update(async (state) => {
    await writeCommit(run, { ...state.checkpoints.at(-1)!, message: "With the open work since" }, state);
    return [];
  });
}

export async function stateAt(run: Run, checkpoint: Checkpoint): Promise<RunState | undefined> {
  const saved = await readFileAt(gitOf(run), checkpoint.commit, "status.json");
  return saved && JSON.parse(saved.toString());
}

/** Takes edits out of the tree: they are saved first, and the user, who may have been editing too, is told where. */
export async function setAside(
  run: Run,
  undo: Work,
  why: Words | string,
  task?: string,
  events: RunEvent[] = [],
): Promise<void> {
  if (undo.base === undo.tree) {
    await run.record(...events);
    return;
  }
  await keepAside(run, undo, why, task);
  await run.record(...events, { type: "tree.moving", move: undo });
  await finishMove(run);
}

/** Saves `base` as a checkpoint, and names the files in which it differs from `tree`. */
export async function keepAside(run: Run, edits: Work, why: Words | string, task?: string): Promise<Checkpoint> {
  const files = (await changesOf(gitOf(run), edits)).map((change) => change.path);
  const saved = await saveCheckpoint(run, { kind: "set-aside", message: english.text(why), task, tree: edits.base });
  const message = `${english.text(why)}: ${someOf(files, 5)} set aside in checkpoint ${saved.id} (git show ${saved.commit.slice(0, 10)}:code/PATH)`;
  await run.record({ type: "remark.made", remark: { kind: "set-aside", message, task } });
  return saved;
}

/** Completes the change of files that the state announces, whoever began it. `andThen` is part of that change. */
export async function finishMove(run: Run, andThen?: () => Promise<void>): Promise<void> {
  const { moving } = run.state;
  if (!moving) return;
  const checkout = checkoutOf(run);
  const now = await checkout.snapshot();
  if (now !== moving.base && now !== moving.tree) {
    await saveCheckpoint(run, {
      kind: "set-aside",
      message: "The files as an interrupted change left them",
      tree: now,
    });
  }
  await checkout.move(moving);
  await andThen?.();
  await run.record({ type: "tree.moved" });
}

/** One `git fast-import` writes the blob, the trees, the commit and the ref. */
async function writeCommit(run: Run, checkpoint: Omit<Checkpoint, "commit">, state: RunState): Promise<string> {
  const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}`;
  const parent = state.checkpoints.at(-1)?.commit;
  const open = await stillThere(run, openTrees(state));
  // Every tree that the state names is in some checkpoint, so `git gc` keeps it.
  const trees = {
    code: checkpoint.tree,
    ...state.agreed?.yardstick,
    base: state.tasks.find((task) => task.id === checkpoint.task)?.work?.base,
    ...Object.fromEntries(open.map((tree) => [`open/${tree}`, tree])),
  };
  const input = [
    `commit ${refOf(run)}`,
    "mark :1",
    `committer LongRun <longrun@localhost> ${Math.floor(Date.parse(checkpoint.at) / 1000)} +0000`,
    data(`${checkpoint.id}: ${checkpoint.message}`),
    ...(parent ? [`from ${parent}`] : []),
    "deleteall",
    ...Object.entries(trees).flatMap(([name, tree]) => (tree ? [`M 040000 ${tree} ${name}`] : [])),
    "M 100644 inline status.json",
    data(serialize(state)),
    "",
    "get-mark :1",
    "done\n",
  ].join("\n");
  unlockRef(run);
  return gitOf(run).run(["fast-import", "--quiet", "--force", "--done"], { input });
}

/** The trees that unfinished tasks will need, and that are no checkpoint's code. */
function openTrees({ tasks, leftovers, checkpoints }: RunState): string[] {
  const open = tasks.filter((task) => task.state !== "done");
  const works = [leftovers, ...open.flatMap(({ carry, submission }) => [carry, submission?.work])];
  const named = new Set([
    ...works.flatMap((work) => [work?.base, work?.tree]),
    ...open.flatMap(({ enteredOn, submission }) => [enteredOn, submission?.from]),
  ]);
  for (const { tree } of checkpoints) named.delete(tree);
  return [...named].filter((tree) => tree !== undefined);
}

async function stillThere(run: Run, trees: string[]): Promise<string[]> {
  if (trees.length === 0) return [];
  const found = await gitOf(run).run(["cat-file", "--batch-check"], { input: trees.join("\n") });
  return trees.filter((tree) => found.includes(`${tree} tree`));
}
