import { rmSync } from "node:fs";
import { join } from "node:path";
import type { RunEvent } from "../core/events.js";
import { remarkMade } from "../core/records.js";
import type { Checkpoint, RunState } from "../core/state.js";
import type { Work } from "../core/task.js";
import { oneLine } from "../core/text.js";
import { iso } from "../core/time.js";
import { upgraded } from "../core/upgrade.js";
import { speaker, english, type Words, words } from "../core/words/index.js";
import type { Run } from "../store/run.js";
import { keepDocuments, serialize } from "../store/state-file.js";
import { commonDirOf } from "../store/workspace.js";
import { checkoutOf, gitOf, noticesOf } from "./checkout.js";
import { changesOf, readFileAt } from "../git/trees.js";

export type NewCheckpoint = Pick<Checkpoint, "kind" | "message" | "task" | "tree"> & {
  /** For edits that are set aside: the files without them. */
  without?: string;
};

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
  { without, ...what }: NewCheckpoint,
  events: RunEvent[] = [],
  isCurrent: (state: RunState) => boolean = () => true,
): Promise<Checkpoint> {
  keepDocuments(run.folder);
  const state = await run.update(async (now) => {
    if (!isCurrent(now)) return [];
    const message = run.redact(oneLine(what.message, 200));
    const checkpoint = { ...what, message, id: `c${now.checkpoints.length + 1}`, at: iso(run.clock.now()) };
    const commit = await writeCommit(run, checkpoint, without, run.preview(events));
    return [...events, ...noticesOf(run), { type: "checkpoint.saved", checkpoint: { ...checkpoint, commit } }];
  });
  return state.checkpoints.at(-1)!;
}

export async function stateAt(run: Run, checkpoint: Checkpoint): Promise<RunState | undefined> {
  const saved = await readFileAt(gitOf(run), checkpoint.commit, "status.json");
  return saved && upgraded(run.secrets.revealed(JSON.parse(saved.toString())));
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
  const message = english.text(why);
  const saved = await saveCheckpoint(run, { kind: "set-aside", message, task, tree: edits.base, without: edits.tree });
  const said = words("git.set-aside", { why, files, id: saved.id });
  await run.record(remarkMade("set-aside", said, task));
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
      message: speaker(run.state.naming.language)("checkpoint.interrupted"),
      tree: now,
    });
  }
  await checkout.move(moving);
  await andThen?.();
  await run.record({ type: "tree.moved" });
}

/** One `git fast-import` writes the blob, the trees, the commit and the ref. */
async function writeCommit(
  run: Run,
  checkpoint: Omit<Checkpoint, "commit">,
  without: string | undefined,
  state: RunState,
): Promise<string> {
  const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}`;
  const parent = state.checkpoints.at(-1)?.commit;
  const input = [
    `commit ${refOf(run)}`,
    "mark :1",
    `committer LongRun <longrun@localhost> ${Math.floor(Date.parse(checkpoint.at) / 1000)} +0000`,
    data(`${checkpoint.id}: ${checkpoint.message}`),
    ...(parent ? [`from ${parent}`] : []),
    "deleteall",
    `M 040000 ${checkpoint.tree} code`,
    ...(without ? [`M 040000 ${without} without`] : []),
    "M 100644 inline status.json",
    data(run.secrets.hidden(state, serialize)),
    "",
    "get-mark :1",
    "done\n",
  ].join("\n");
  unlockRef(run);
  return gitOf(run).run(["fast-import", "--quiet", "--force", "--done"], { input });
}
