import type { Work } from "../core/task.js";
import { speaker, type Words, words } from "../core/words/index.js";
import { changesOf } from "../git/trees.js";
import { closeSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { holdSession, LOG_FILE } from "../roles/session.js";
import { nextSessionFolder, orderFor, siteFor } from "./sites.js";
import type { Who } from "../core/events.js";
import { accountOf, isProviderFailure, nameOf, type Turn, turnFor } from "../core/limits.js";
import { remarkMade } from "../core/records.js";
import { problemOf } from "../core/session-ended.js";
import type { Role } from "../core/session.js";
import type { Run } from "../store/run.js";
import type { Workspace } from "../store/workspace.js";
import { systemClock } from "../system/clock.js";
import { shortDigest } from "../system/digest.js";
import { tryLock } from "../system/lock.js";
import { saveCheckpoint } from "./checkpoints.js";
import { checkoutOf, gitOf } from "./checkout.js";
import { modelSwitch } from "./models.js";

export interface Question {
  prompt: string;
  task?: string;
  images?: string[];
  /** In place of the role's own. */
  model?: string;
}

/** `isHeld`: the provider's failure, for which the run's own rules wait or pause. */
export interface Problem {
  problem: string;
  said?: Words;
  isHeld?: boolean;
}

export type Answer = { reply: string } | Problem;

/** One read-only session. Files that change meanwhile are the user's, so they stay, but the user is told. */
export async function ask(
  run: Run,
  role: Exclude<Role, "worker">,
  { prompt, task, images, model }: Question,
): Promise<Answer> {
  const turn = turnOf(run, role);
  if (turn.type !== "go") {
    const { message, line } = turn.type === "wait" ? turn.said : turn.reason;
    return { problem: message, said: { message, line } };
  }
  const who = { agent: turn.agent, model: model ?? turn.model };
  const checkout = checkoutOf(run);
  return oneAtATime(run.folder.workspace, run.signal, who, async () => {
    // One that has no tools cannot have made an edit.
    const before = accountOf(who.agent) === "openai" ? undefined : await checkout.snapshot();
    const folder = nextSessionFolder(run, role, task);
    const order = { ...orderFor(run, role, who, prompt, task), images };
    await run.record(...modelSwitch(run, role, who), {
      type: "session.started",
      ...who,
      role,
      task,
      log: join(folder, LOG_FILE),
    });
    const began = run.clock.now();
    const { ending, reply, spend } = await holdSession(order, siteFor(run, order, checkout.dir, folder, run.signal));
    await run.record({
      type: "session.ended",
      ...who,
      role,
      task,
      ending,
      spend,
      timeMs: Math.max(0, run.clock.now() - began),
    });
    const after = before && (await checkout.snapshot());
    if (before && after && after !== before) await tellOfEdits(run, { base: before, tree: after }, role, task);
    run.signal.throwIfAborted();
    if (ending.kind === "finished") return { reply };
    const isHeld = ending.kind === "failed" && isProviderFailure(ending.failure);
    const said = words("failure.of", { agent: nameOf(who), why: problemOf(ending) });
    return { problem: said.message, said, isHeld };
  });
}

async function tellOfEdits(run: Run, edits: Work, role: Role, task?: string): Promise<void> {
  const files = (await changesOf(gitOf(run), edits)).slice(0, 50).map(({ path }) => path);
  const said = words("remark.edits-while-reading", {
    role,
    files,
    base: edits.base.slice(0, 12),
    tree: edits.tree.slice(0, 12),
  });
  const say = speaker(run.state.naming.language);
  const message = say("checkpoint.before-role", { role: say(`role.${role}`) });
  const checkpoint = { kind: "reconcile", message, tree: edits.base } as const;
  await saveCheckpoint(run, checkpoint, [remarkMade("notice", said, task)]);
}

/** Someone who asks by hand has decided to try now, whatever held the agent before. */
function turnOf({ state, clock }: Run, role: Role): Turn {
  const recoveryState = { ...state.recoveryState, holds: state.state === "running" ? state.recoveryState.holds : [] };
  return turnFor({ ...state, recoveryState }, role, clock.now());
}

/** Calls that share a Codex login spoil each other's token when it is refreshed. */
export async function oneAtATime<T>(
  { env, home }: Workspace,
  signal: AbortSignal,
  { agent }: Who,
  work: () => Promise<T>,
): Promise<T> {
  if (accountOf(agent) !== "codex") return work();
  mkdirSync(home, { recursive: true });
  const login = shortDigest(resolve(env.CODEX_HOME || join(env.HOME ?? "", ".codex")));
  for (; ; await systemClock.sleep(100, signal)) {
    signal.throwIfAborted();
    const lock = tryLock(join(home, "locks", `codex-${login}.lock`));
    if (lock !== undefined) return work().finally(() => closeSync(lock));
  }
}
