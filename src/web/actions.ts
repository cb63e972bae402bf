import * as z from "zod";
import { applyRun } from "../commands/history/apply.js";
import { readStatus } from "../commands/inspect/status.js";
import { stopEverywhere } from "../commands/run/fleet.js";
import { detach, launchAgain } from "../commands/run/launch.js";
import { steer } from "../commands/run/steer.js";
import { replacePlan } from "../commands/tasks/edit-plan.js";
import { approveTask, rejectTask } from "../commands/tasks/review.js";
import { BUDGETS } from "../core/budget.js";
import { LongRunError } from "../core/errors.js";
import { isByHand, openTasks } from "../core/queries.js";
import type { Settings } from "../core/settings.js";
import type { RunState } from "../core/state.js";
import { type Words, words } from "../core/words/index.js";
import { openRun, withRun } from "../engine/open.js";
import { findRun } from "../store/run-folder.js";
import type { Workspace } from "../store/workspace.js";
import { ACTIONS, type Action, offersOf } from "./offers.js";

export const ActionRequest = z.object({
  run: z.string(),
  action: z.enum(ACTIONS),
  task: z.string().optional(),
  revision: z.string(),
  text: z.string().default(""),
  now: z.boolean().optional(),
  budgets: z.partialRecord(z.enum(BUDGETS.map(({ option }) => option)), z.string()).optional(),
});
export type ActionRequest = z.infer<typeof ActionRequest>;

/** Each calls what the command of the same name calls, and gives what to tell the user. */
const HANDLERS: Record<Action, (workspace: Workspace, request: ActionRequest) => Promise<Words>> = {
  async answer(workspace, { run, text, task }) {
    await withRun(workspace, run, (opened) => steer(opened, { text, task }));
    return goOn(workspace, run, words("page.did.answer"));
  },
  async approve(workspace, { run, task }) {
    const { failure, task: after } = await approveTask(workspace, run, task!);
    if (failure && !after.submission?.approved)
      throw new LongRunError("bad-input", words("page.not-accepted", { failure }));
    return goOn(workspace, run, words("page.did.approve"));
  },
  async reject(workspace, { run, task, text }) {
    return together(words("page.did.reject"), ...(await rejectTask(workspace, run, task!, text)).said);
  },
  async "edit-plan"(workspace, { run, text }) {
    await replacePlan(workspace, run, text);
    return words("page.did.edit-plan");
  },
  async steer(workspace, { run, text, now }) {
    const { restarted } = await withRun(workspace, run, (opened) => steer(opened, { text, now }));
    return words(restarted.length > 0 ? "page.did.restart" : "page.did.steer");
  },
  async stop(workspace, { run }) {
    await stopEverywhere(workspace, run);
    return words("page.did.stop");
  },
  resume: (workspace, { run }) => resume(workspace, run),
  "approve-plan": (workspace, { run }) => resume(workspace, run),
  raise: (workspace, { run, budgets }) => resume(workspace, run, budgets),
  async apply(workspace, { run }) {
    const { files, conflicts, refused, uncommitted, rescued } = await applyRun(workspace, run);
    if (conflicts.length > 0) throw new LongRunError("bad-input", words("page.apply-conflicts", { conflicts }));
    return together(words("page.did.apply", { files }), ...uncommitted, ...rescued, refused ?? "");
  },
};

/** Gives nothing when the request was done already, or the run has moved on since the page showed it. */
export async function act(workspace: Workspace, request: ActionRequest): Promise<Words | undefined> {
  const status = await readStatus(findRun(workspace, request.run));
  return isOnOffer(status, request) ? HANDLERS[request.action](workspace, request) : undefined;
}

function isOnOffer(state: RunState, { action, task, revision, text }: ActionRequest): boolean {
  const last = state.steering.at(-1);
  if (action === "steer" && last?.task === undefined && last?.text === text.trim()) return false;
  return offersOf(state).some((offer) => offer.action === action && offer.task === task && offer.revision === revision);
}

async function resume(workspace: Workspace, run: string, settings?: Settings): Promise<Words> {
  await detach(await launchAgain(await openRun(workspace, run), workspace.root, settings));
  return words("page.did.resume");
}

/** After the last open decision, a run that has stopped is resumed. The decision stands even if that fails. */
async function goOn(workspace: Workspace, run: string, done: Words): Promise<Words> {
  const status = await readStatus(findRun(workspace, run));
  if (status.state === "running" || status.state === "complete" || isByHand(status)) return done;
  if (openTasks(status).some((task) => task.state === "blocked")) return together(done, words("page.more-to-decide"));
  try {
    return together(done, await resume(workspace, run));
  } catch (error) {
    if (error instanceof LongRunError) return together(done, error.words);
    throw error;
  }
}

function together(...parts: (Words | string)[]): Words {
  return words("page.did.all", { parts });
}
