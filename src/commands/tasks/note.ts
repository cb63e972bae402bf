import { existsSync, realpathSync } from "node:fs";
import { relative, resolve } from "node:path";
import { LongRunError } from "../../core/errors.js";
import { binds, readyTasks } from "../../core/queries.js";
import type { Note, RunState, Source } from "../../core/state.js";
import { oneLine, someOf } from "../../core/text.js";
import type { Run } from "../../store/run.js";
import type { Workspace } from "../../store/workspace.js";
import { isInside } from "../../system/files.js";
import { refreshViews } from "../../views/refresh.js";
import { findTask, openRun, refuseAgents, withRun } from "../../engine/open.js";

export interface NewNote extends Omit<Note, "id" | "at" | "supersededBy"> {
  /** The id of the note that this one replaces. */
  supersedes?: string;
  /** The folder from which `protect` is meant; the top one by default. */
  cwd?: string;
}

const MOST_CHARACTERS = 20_000;

/** Adds to the run's memory. It is safe beside a live supervisor, and an agent may add whatever does not bind. */
export async function addNote(workspace: Workspace, wanted: string | undefined, given: NewNote): Promise<Note> {
  const note = cleaned(given, workspace.root);
  if (binds(note)) refuseAgents(workspace, "make a decision that binds");
  const run = await openRun(workspace, wanted ?? workspace.env.LONGRUN_RUN_ID);
  const { notes } = await run.update((state) => {
    const old = given.supersedes === undefined ? undefined : replaceable(state, given.supersedes);
    if (old && (binds(old) || old.kind === "contract")) refuseAgents(workspace, `supersede ${old.id}, which binds`);
    if (old?.kind === "contract" && !note.why)
      throw new LongRunError("bad-input", `${old.id} is a contract, and changes only with a reason. Add: --why "…"`);
    return [{ type: "note.added", note: { ...note, task: taskFor(run, given) }, supersedes: old?.id }];
  });
  const shownIn = note.kind === "decision" || note.kind === "contract" ? "decisions.md" : "CHANGELOG.md";
  refreshViews(run, binds(note) || given.supersedes ? undefined : [shownIn]);
  return notes.at(-1)!;
}

/** Records a web address, or a file as seen from `cwd`. It stays listed even if no document cites it. */
export function noteSource(
  workspace: Workspace,
  wanted: string | undefined,
  given: { url: string; title?: string; cwd?: string },
): Promise<Source> {
  return withRun(workspace, wanted ?? workspace.env.LONGRUN_RUN_ID, async (run) => {
    const place = await placeOf(run, given.url.trim(), given.cwd ?? workspace.root);
    const state = await run.update(({ sources, artifacts }) => {
      const known = sources.find(({ url }) => url === place.url);
      const source = { usedIn: [], ...known, ...place, title: given.title?.trim() || known?.title, noted: true };
      return [{ type: "documents.listed", sources: [...sources.filter((one) => one !== known), source], artifacts }];
    });
    return state.sources.at(-1)!;
  });
}

async function placeOf(run: Run, url: string, cwd: string): Promise<Pick<Source, "url" | "kind">> {
  if (/^https?:\/\/\S+$/i.test(url) && URL.canParse(url)) return { url, kind: "web" };
  const path = resolve(cwd, url);
  if (url !== "" && existsSync(path)) {
    const { worktreeNames, worktreePath } = await import("../../engine/checkout.js");
    // A file in a worktree is named as it will be in the user's folder.
    const worktrees = worktreeNames(run).map((name) => realpathSync(worktreePath(run, name)));
    const top = worktrees.find((dir) => isInside(dir, path)) ?? run.folder.workspace.root;
    return { url: relative(top, path), kind: "file" };
  }
  const problem = `${JSON.stringify(oneLine(url, 200))} is neither a web address nor a file`;
  throw new LongRunError("bad-input", `${problem}. For example: longrun note source https://example.com --title "…"`);
}

function cleaned(given: NewNote, root: string): NewNote {
  const { kind } = given;
  const [text, why, result, lesson] = [given.text, given.why, given.result, given.lesson].map(
    (part) => part?.replaceAll("\r\n", "\n").trim() || undefined,
  );
  if (!text) throw new LongRunError("bad-input", `The note is empty. Give its text: longrun note ${kind} "…"`);
  if ([text, why, result, lesson].join("").length > MOST_CHARACTERS) {
    const problem = `The note is longer than ${MOST_CHARACTERS} characters`;
    throw new LongRunError("bad-input", `${problem}. Keep the bulk in a file, and name that in the note.`);
  }
  const packages = given.forbid?.flatMap((names) => names.split(/[,，]/));
  const note = {
    kind,
    text,
    why,
    result,
    lesson,
    forbid: filled(packages, "--forbid"),
    protect: filled(given.protect, "--protect")?.map((glob) => fromTheTop(root, given.cwd ?? root, glob)),
  };
  if (!binds(note) || kind === "decision" || kind === "contract") return note;
  throw new LongRunError("bad-input", 'Only a decision or a contract can bind. Use: longrun note decision "…"');
}

/** As with git, a path is meant from where it is typed. */
function fromTheTop(root: string, cwd: string, glob: string): string {
  const path = resolve(cwd, glob);
  if (isInside(root, path)) return relative(root, path) || "**";
  throw new LongRunError("bad-input", `--protect ${oneLine(glob, 200)} is outside ${root}. Name files inside it.`);
}

function filled(items: string[] | undefined, flag: string): string[] | undefined {
  const kept = items?.map((item) => item.trim()).filter(Boolean);
  if (items?.length && !kept?.length) throw new LongRunError("bad-input", `${flag} is empty. Give it a value.`);
  return kept?.length ? kept : undefined;
}

function replaceable({ notes }: RunState, id: string): Note {
  const note = notes.find((one) => one.id === id.trim());
  if (note?.supersededBy)
    throw new LongRunError("bad-input", `${note.id} is superseded already. Name its successor, ${note.supersededBy}.`);
  if (note) return note;
  const live = notes.filter((one) => !one.supersededBy).map((one) => `${one.id} (${oneLine(one.text, 40)})`);
  const fix = live.length > 0 ? `Name one of: ${someOf(live.toReversed(), 10)}` : "The run has no notes.";
  throw new LongRunError("not-found", `No note is called ${JSON.stringify(oneLine(id, 60))}. ${fix}`);
}

/** A failed approach belongs to the task at hand, unless another is named. */
function taskFor(run: Run, { task, kind }: NewNote): string | undefined {
  if (task !== undefined) return findTask(run, task).id;
  return run.folder.workspace.env.LONGRUN_TASK_ID || (kind === "failed" ? readyTasks(run.state)[0]?.id : undefined);
}
