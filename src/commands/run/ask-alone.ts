import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fixOf } from "../../core/failure-fix.js";
import { holdSession, type Order, termsFor } from "../../roles/session.js";
import { agentsFor, nameOf } from "../../core/limits.js";
import { problemOf } from "../../core/session-ended.js";
import type { Role } from "../../core/session.js";
import { words, type Words } from "../../core/words/index.js";
import { reapOnDeath } from "../../system/process.js";
import { type Answer, oneAtATime, type Question } from "../../engine/ask.js";
import { modelWanted } from "../../engine/models.js";
import { sandboxFor } from "../../engine/sandbox.js";
import type { Draft } from "./start.js";

/**
 * A read-only session that belongs to no run on disk, and leaves no record. The first of the role's agents that
 * answers counts: someone is waiting, so no limit is waited out.
 */
export async function askAlone(
  draft: Omit<Draft, "events">,
  role: Exclude<Role, "worker">,
  { prompt, images, model, attempt = 1 }: Question & { attempt?: number },
  signal = new AbortController().signal,
): Promise<Answer> {
  const { first, workspace, clock } = draft;
  const folder = mkdtempSync(join(tmpdir(), "longrun-ask-"));
  const env = { ...workspace.env, PWD: workspace.root };
  const site = { cwd: workspace.root, env, owner: "alone", folder, signal, now: () => clock.now(), onActivity() {} };
  const failures: Words[] = [];
  const callOff = reapOnDeath();
  try {
    for (const agent of agentsFor(first, role)) {
      const who = { agent, model: model ?? (await modelOf(draft, agent)) };
      const limits = { ...termsFor(first, role, who, clock.now()), remaining: {} };
      const order: Order = { ...who, ...limits, role, runId: "", attempt, prompt, images };
      const sandbox = sandboxFor(first.options, workspace, workspace.root, order);
      const { ending, reply } = await oneAtATime(workspace, signal, who, () =>
        holdSession(order, { ...site, sandbox }),
      );
      if (ending.kind === "finished") return { reply };
      const fix = ending.kind === "failed" ? fixOf(ending.failure) : undefined;
      failures.push(words("failure.of", { agent: nameOf(who), why: problemOf(ending), fix }));
    }
    const said = words("failure.several", { failures });
    return { problem: said.message, said };
  } finally {
    callOff();
    rmSync(folder, { recursive: true, force: true });
  }
}

/** A family such as `sonnet` stands for its best model. */
async function modelOf(
  { workspace, first, mission, clock }: Omit<Draft, "events">,
  agent: string,
): Promise<string | undefined> {
  const family = modelWanted(first, mission, agent)?.model;
  if (!family) return undefined;
  const { modelChain } = await import("../../agents/models.js");
  const { env, home } = workspace;
  const chain = await modelChain({ agent, env, home, order: first.options.modelOrder, family, now: clock.now() });
  return chain.find((model) => model.toLowerCase().includes(family.toLowerCase())) ?? family;
}
