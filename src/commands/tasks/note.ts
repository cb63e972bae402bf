import { existsSync, realpathSync } from "node:fs";
import { relative, resolve } from "node:path";
import { LongRunError } from "../../core/errors.js";
import { binds, readyTasks } from "../../core/queries.js";
import type { Note, RunState, Source } from "../../core/state.js";
import { oneLine } from "../../core/text.js";
import { type Words, words } from "../../core/words/index.js";
import type { Run } from "../../store/run.js";
import type { Workspace } from "../../store/workspace.js";
import { isInside } from "../../system/files.js";
import { refreshViews } from "../../views/refresh.js";
import { findTask, openRun, refuseAgents, withRun } from "../../engine/open.js";
import { packagesRuledOut } from "./ruled-out.js";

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
    if (old && (binds(old) || old.kind === "contract")) refuseAgents(workspace, "supersede a note that binds");
    if (old?.kind === "contract" && !note.why)
      throw new LongRunError("bad-input", words("note.contract-needs-why", { id: old.id }));
    return [{ type: "note.added", note: { ...note, task: taskFor(run, given) }, supersedes: old?.id }];
  });
  const shownIn = note.kind === "decision" || note.kind === "contract" ? "decisions.md" : "CHANGELOG.md";
  refreshViews(run, binds(note) || given.supersedes ? undefined : [shownIn]);
  return notes.at(-1)!;
}

/** A decision binds only with `forbid`, so one whose words rule a package out comes with the command that adds it. */
export function ruleToOffer({ env }: Workspace, { id, kind, text, why, forbid, protect }: Note): Words | undefined {
  const packages = kind === "decision" && !forbid && !protect && !env.LONGRUN_ROLE ? packagesRuledOut(text) : [];
  return packages.length > 0 ? words("note.offer-forbid", { id, text, why, packages }) : undefined;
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
  throw new LongRunError("bad-input", words("note.no-source", { given: oneLine(url, 200) }));
}

function cleaned(given: NewNote, root: string): NewNote {
  const { kind } = given;
  const [text, why, result, lesson] = [given.text, given.why, given.result, given.lesson].map(
    (part) => part?.replaceAll("\r\n", "\n").trim() || undefined,
  );
  if (!text) throw new LongRunError("bad-input", words("note.empty", { kind }));
  if ([text, why, result, lesson].join("").length > MOST_CHARACTERS)
    throw new LongRunError("bad-input", words("note.too-long", { most: MOST_CHARACTERS }));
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
  throw new LongRunError("bad-input", words("note.cannot-bind"));
}

/** As with git, a path is meant from where it is typed. */
function fromTheTop(root: string, cwd: string, glob: string): string {
  const path = resolve(cwd, glob);
  if (isInside(root, path)) return relative(root, path) || "**";
  throw new LongRunError("bad-input", words("note.outside", { glob: oneLine(glob, 200), root }));
}

function filled(items: string[] | undefined, flag: string): string[] | undefined {
  const kept = items?.map((item) => item.trim()).filter(Boolean);
  if (items?.length && !kept?.length) throw new LongRunError("bad-input", words("note.empty-flag", { flag }));
  return kept?.length ? kept : undefined;
}

function replaceable({ notes }: RunState, id: string): Note {
  const note = notes.find((one) => one.id === id.trim());
  if (note?.supersededBy)
    throw new LongRunError("bad-input", words("note.superseded", { id: note.id, by: note.supersededBy }));
  if (note) return note;
  const live = notes.filter((one) => !one.supersededBy).map((one) => `${one.id} (${oneLine(one.text, 40)})`);
  throw new LongRunError("not-found", words("note.unknown", { id: oneLine(id, 60), notes: live.toReversed() }));
}

/** A failed approach belongs to the task at hand, unless another is named. */
function taskFor(run: Run, { task, kind }: NewNote): string | undefined {
  if (task !== undefined) return findTask(run, task).id;
  return run.folder.workspace.env.LONGRUN_TASK_ID || (kind === "failed" ? readyTasks(run.state)[0]?.id : undefined);
}
