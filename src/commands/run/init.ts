import { existsSync, mkdirSync, realpathSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import { codeOf, LongRunError } from "../../core/errors.js";
import type { RunEvent } from "../../core/events.js";
import type { Settings } from "../../core/settings.js";
import type { RunState } from "../../core/state.js";
import { speaker, type Words, words } from "../../core/words/index.js";
import { requireNoSupervisor } from "../../store/supervisor-lock.js";
import { type Workspace, workspaceAt } from "../../store/workspace.js";
import { namesIn } from "../../system/files.js";
import type { ImportedProject } from "../../task-files/import/index.js";
import { byHand, HOSTED, whereToWork } from "../../engine/by-hand.js";
import { refuseAgents } from "../../engine/open.js";
import { requireSandbox } from "../../engine/sandbox.js";
import { isPlainlyResearch } from "./mission-terms.js";
import { createRun, type Draft, draftRun, type StartRequest } from "./start.js";

/** A way of working, which is recorded as the run's first decision. */
type Template = "refactor" | "bugs" | "module";

export interface InitRequest extends Omit<StartRequest, "purpose" | "workspace"> {
  /** Where the project is. A new or empty folder becomes a workspace of its own. */
  dir?: string;
  template?: Template;
  /** A folder with another tool's state, which is only read. */
  from?: string;
}

/** Makes a run that is carried on by hand. Its checks are run now, before any work, so that they can prove it later. */
export async function initRun(
  request: InitRequest,
): Promise<{ workspace: Workspace; state: RunState; notices: Words[] }> {
  refuseAgents(request, "start a run");
  const dir = resolve(request.cwd, request.dir ?? ".");
  const made = makeFolder(dir);
  const draft = await draftIn(dir, request).catch((error: unknown) => {
    if (made) rmSync(made, { recursive: true });
    throw error;
  });
  const { workspace } = draft;
  await requireNoSupervisor(workspace);
  await requireSandbox(draft.first.options, workspace);
  const { folder } = await createRun(draft);
  const run = await byHand(workspace, folder.id, async (opened) => opened);
  return { workspace, state: run.state, notices: whereToWork(run) };
}

async function draftIn(dir: string, request: InitRequest): Promise<Draft> {
  const { cwd, env, from, template } = request;
  const imported =
    from === undefined
      ? undefined
      : (await import("../../task-files/import/index.js")).importProject(resolve(cwd, from));
  const mission = request.mission?.trim() || imported?.goal;
  const { tasks, issue, issues } = request.settings ?? {};
  if (!mission && !tasks && !issue && !issues) throw new LongRunError("bad-input", words("init.no-goal"));
  const isNew = request.dir !== undefined && namesIn(dir).length === 0;
  const draft = await draftRun({
    ...request,
    cwd: dir,
    workspace: isNew ? workspaceAt(realpathSync(dir), env) : undefined,
    mission,
    name: request.name ?? imported?.name,
    settings: settingsFor(request, imported),
    purpose: "hosted",
  });
  if (!draft.first.options.profile && isPlainlyResearch(mission ?? "")) draft.first.profile = "research";
  const method = template && speaker(draft.first.naming.language)(`init.method-${template}`);
  draft.events.push(
    ...(method ? [{ type: "note.added", note: { kind: "decision", text: method } } as const] : []),
    ...(imported ? eventsOf(imported) : []),
    { type: "run.paused", reason: HOSTED },
  );
  return draft;
}

function settingsFor({ cwd, settings = {} }: InitRequest, imported?: ImportedProject): Settings {
  if (imported && settings.tasks) throw new LongRunError("bad-input", words("init.two-task-lists"));
  const typedHere = settings.tasks && resolve(cwd, settings.tasks);
  return {
    ...(imported?.profile && { profile: imported.profile }),
    ...(imported?.deliverables.length && { deliverable: imported.deliverables }),
    ...settings,
    ...(typedHere && existsSync(typedHere) && { tasks: typedHere }),
  };
}

function eventsOf({ tasks, notes, sources }: ImportedProject): RunEvent[] {
  const noted = sources.map((source) => ({
    ...source,
    kind: /^https?:/i.test(source.url) ? ("web" as const) : ("file" as const),
    usedIn: [],
    noted: true,
  }));
  return [
    { type: "tasks.added", tasks, origin: "hand" },
    ...notes.map((note): RunEvent => ({ type: "note.added", note })),
    ...(noted.length > 0 ? [{ type: "documents.listed" as const, sources: noted, artifacts: [] }] : []),
  ];
}

/** The topmost folder that had to be made, if any. */
function makeFolder(dir: string): string | undefined {
  try {
    return mkdirSync(dir, { recursive: true });
  } catch (error) {
    if (!["EEXIST", "ENOTDIR"].includes(codeOf(error) ?? "")) throw error;
    throw new LongRunError("bad-input", words("init.file-in-the-way", { dir }));
  }
}
