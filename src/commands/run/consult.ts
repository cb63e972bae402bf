import { resolve } from "node:path";
import { LongRunError } from "../../core/errors.js";
import { agentsFor } from "../../core/limits.js";
import { requiredTasks, taskOf } from "../../core/queries.js";
import type { Role } from "../../core/session.js";
import type { RunState } from "../../core/state.js";
import { shorten } from "../../core/text.js";
import { words, type Words } from "../../core/words/index.js";
import opinionTemplate from "../../roles/prompts/second-opinion.md?raw";
import { clip, LANGUAGE_NAMES, type Material, render } from "../../roles/render.js";
import reviewTemplate from "../../roles/prompts/review.md?raw";
import summaryTemplate from "../../roles/prompts/summarize.md?raw";
import type { Run } from "../../store/run.js";
import { runFolders } from "../../store/run-folder.js";
import type { Workspace } from "../../store/workspace.js";
import { checkoutOf } from "../../engine/checkout.js";
import { type Answer, ask, type Question } from "../../engine/ask.js";
import { askAlone } from "./ask-alone.js";
import { diffFor, problemWithImage } from "../../engine/assistant.js";
import { byHand } from "../../engine/by-hand.js";
import { openRun, refuseAgents } from "../../engine/open.js";
import { withRole } from "./default-roles.js";
import { draftRun } from "./start.js";
import { verdictFrom } from "../../engine/verdict.js";
import { Approval, type Form, Score } from "../../roles/verdict.js";

// The read-only roles, asked for advice. What they say here accepts nothing, and costs no task a retry.

type Reader = Exclude<Role, "worker">;

/** Whom to ask, about what, and where. */
export interface Consultation {
  workspace: Workspace;
  run?: string;
  role: Reader;
}

interface Adviser {
  run?: Run;
  state: RunState;
  ask: (question: Question) => Promise<Answer>;
}

const MATERIAL_BYTES = 300_000;

/** Scores a task of the run by its criteria and its diff, or else any work that is described. */
export function scoreWork(
  how: Consultation,
  given: { task: string; criteria?: string; result?: string },
): Promise<{ score: number; suggestions: string[]; passScore: number }> {
  return consulting(how, given.task, async (adviser) => {
    const { run, state } = adviser;
    const task = taskOf(state, given.task);
    if (!task && !given.result) throw new LongRunError("bad-input", words("roles.nothing-to-score"));
    const criteria = [task?.title ?? given.task, ...(task?.criteria ?? []), given.criteria]
      .filter(Boolean)
      .join("\n- ");
    const work = task?.state === "done" ? task.work : undefined;
    const material = [
      { heading: "The task and its criteria", text: criteria },
      ...described("The result, as its author gives it", given.result),
      ...(run && task ? [work ? await diffFor(run, work) : await diffSince(run, state.agreed!.tree)] : []),
    ];
    return { ...(await verdictOf(adviser, Score, opinionTemplate, material)), passScore: state.options.passScore };
  });
}

/** Holds the run's work so far against its mission, or else the given results against the given plan. */
export function reviewWork(
  how: Consultation,
  given: { plan?: string; results?: string },
): Promise<{ approved: boolean; issues: string[] }> {
  return consulting(how, given.plan, async (adviser) => {
    const { run, state } = adviser;
    if (!run && !given.results) throw new LongRunError("bad-input", words("roles.nothing-to-review"));
    const tasks = requiredTasks(state).map((task) => `${task.id}: ${task.title} (${task.evidence ?? task.state})`);
    return verdictOf(adviser, Approval, reviewTemplate, [
      ...described("The mission", run?.mission),
      ...described("The tasks", run && tasks.join("\n")),
      ...described("The plan", given.plan),
      ...described("The results, as their author gives them", given.results),
      ...(run ? [await diffSince(run, state.start!.tree)] : []),
    ]);
  });
}

export function summarizeText(how: Consultation, text: string, most: number): Promise<string> {
  return consulting(how, text, async (adviser) => {
    const language = LANGUAGE_NAMES[adviser.state.naming.language];
    const view = { reader: "someone who will not see it", most, language, material: described("The text", text) };
    return shorten(replyIn(await adviser.ask({ prompt: render(summaryTemplate, view) })), most);
  });
}

export function askFreely(
  how: Consultation,
  given: { prompt: string; image?: string; model?: string },
): Promise<string> {
  const images = given.image === undefined ? undefined : [imageAt(resolve(how.workspace.root, given.image))];
  const question = { prompt: given.prompt, model: given.model, images };
  return consulting(how, given.prompt, async (adviser) => replyIn(await adviser.ask(question)));
}

/** A run that is under way counts the sessions of its own roles. With none, the roles are those of the configuration. */
async function consulting<T>(
  { workspace, run: wanted, role }: Consultation,
  topic: string | undefined,
  work: (adviser: Adviser) => Promise<T>,
): Promise<T> {
  refuseAgents(workspace, "start the sessions of other roles");
  const found = await runIfAny(workspace, wanted);
  if (found && found.state.state !== "complete" && agentsFor(found.state, role).length > 0) {
    return byHand(workspace, found.folder.id, (run) =>
      work({ run, state: run.state, ask: (question) => ask(run, role, question) }),
    );
  }
  const mission = clip(topic?.trim() || "Advice", 4_000);
  const draft = found
    ? { workspace, mission, first: found.state, clock: found.clock }
    : await draftRun({ cwd: workspace.root, env: workspace.env, mission, purpose: "hosted" });
  const first = withRole(draft.first, role, workspace.env);
  return work({ run: found, state: first, ask: (question) => askAlone({ ...draft, first }, role, question) });
}

export async function runIfAny(workspace: Workspace, wanted: string | undefined): Promise<Run | undefined> {
  const hasRun = wanted !== undefined || runFolders(workspace).some((folder) => !folder.archived);
  return hasRun ? openRun(workspace, wanted) : undefined;
}

async function verdictOf<T>(adviser: Adviser, form: Form<T>, template: string, material: Material[]): Promise<T> {
  const prompt = render(template, { material, passScore: adviser.state.options.passScore });
  const answer = await verdictFrom((asked) => adviser.ask({ prompt: asked }), prompt, form, material);
  if ("problem" in answer) throw noAnswer(answer.said ?? answer.problem);
  return answer.verdict;
}

async function diffSince(run: Run, base: string): Promise<Material> {
  return diffFor(run, { base, tree: await checkoutOf(run).snapshot() });
}

function described(heading: string, text: string | undefined): Material[] {
  return text ? [{ heading, text: clip(text, MATERIAL_BYTES) }] : [];
}

function replyIn(answer: Answer): string {
  if ("problem" in answer) throw noAnswer(answer.said ?? answer.problem);
  if (answer.reply.trim() === "") throw noAnswer(words("failure.empty-reply"));
  return answer.reply.trim();
}

function noAnswer(why: Words | string): LongRunError {
  return new LongRunError("missing-prerequisite", words("roles.no-answer", { why }));
}

function imageAt(path: string): string {
  const problem = problemWithImage(path);
  if (problem) throw new LongRunError("bad-input", words("roles.bad-image", { path, problem }));
  return path;
}
