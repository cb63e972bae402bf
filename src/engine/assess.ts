import { brokenDecisions } from "../checks/decisions.js";
import { fingerprintOf, hasChanged } from "../checks/changed.js";
import { prove } from "../checks/prove.js";
import { isWorthChecking, refusalFor } from "../core/acceptance.js";
import { decisionAnswering } from "../core/drift.js";
import type { RunEvent } from "../core/events.js";
import { NOT_ACCEPTED, taskOf } from "../core/queries.js";
import type { Refusal, Task, Verdict, Work } from "../core/task.js";
import { oneLine } from "../core/text.js";
import { describeNote } from "../roles/brief.js";
import type { Run } from "../store/run.js";
import { keepAside } from "./checkpoints.js";
import { checkoutOf, gitOf } from "./checkout.js";
import { changesOf } from "../git/trees.js";
import { accept, warningsAbout } from "./accept.js";
import { mergeIn } from "./merge-in.js";

interface Refused {
  refusal: Refusal;
  fingerprint?: string;
  verdict?: Verdict;
}

const NO_CHANGE: Refusal = {
  kind: "no-change",
  message: "nothing was changed, and no check has turned green",
  detail: "A claim or a ticked box is no work. Do the task, or report `blocked` and say why.",
};

/** Decides on submitted work. Supervised or by hand, this is the only way in which a task becomes done. */
export async function assess(run: Run, id: string): Promise<void> {
  const task = taskOf(run.state, id)!;
  const { work: elsewhere, checked = [] } = task.submission!;
  const isWorthIt = isWorthChecking(task, task.submission!);
  let tree: string | undefined;
  if (elsewhere && run.state.leftovers?.task !== id) {
    const refusal = refusalFor(checked, [], []);
    if (!isWorthIt || refusal) return turnDown(run, task, elsewhere.tree, refusal && { refusal });
    tree = await mergeIn(run, task, elsewhere);
    if (!tree) return;
  }
  tree ??= await checkoutOf(run).snapshot();
  if (!isWorthIt) return turnDown(run, task, tree);
  const { leftovers, agreed } = run.state;
  const refused = await tryToAccept(run, task, { base: leftovers?.task === id ? leftovers.base : agreed!.tree, tree });
  if (refused) await turnDown(run, task, tree, refused);
}

async function tryToAccept(run: Run, task: Task, work: Work): Promise<Refused | undefined> {
  const { options, state } = run.state;
  const broken = await brokenDecisions(run, work);
  if (broken.length > 0)
    return { refusal: { kind: "decision", message: oneLine(broken[0]!, 300), detail: broken.join("\n") } };

  const fingerprint = work.base !== work.tree ? fingerprintOf(run, work.tree) : undefined;
  const earlier = task.failedWork?.find((failed) => failed.fingerprint === fingerprint)?.refusal;
  // A person who asks again may have mended something that no diff shows.
  if (earlier && state === "running") {
    return {
      refusal: { ...earlier, detail: `This same diff already failed, so it was not checked again.\n${earlier.detail}` },
    };
  }

  const proof = await prove(run, task, work);
  if ("refusal" in proof) return { refusal: proof.refusal, fingerprint: earlier ? undefined : fingerprint };
  const changes = await changesOf(gitOf(run), work);
  if (!proof.isProven && !options.judge && !(await hasChanged(run, task, work, changes))) return { refusal: NO_CHANGE };

  const needsEyes = options.judge !== undefined || task.images.length > 0;
  const opinion = needsEyes ? await (await import("./judge.js")).judgeTask(run, task, work, proof) : {};
  if (!opinion) return undefined;
  if (opinion.refusal) return { refusal: opinion.refusal, verdict: opinion.verdict };
  const refusal = await accept(run, task, work, changes, proof, opinion.verdict);
  return refusal && { refusal };
}

async function turnDown(run: Run, task: Task, tree: string, refused?: Refused): Promise<void> {
  const event = await costOf(run, task, tree, refused);
  if (event.type === "task.refused" && run.state.options.assistant)
    event.refusal = await (await import("./assistant.js")).fitForBrief(run, task, event.refusal);
  const { leftovers } = run.state;
  const isInTree = run.state.state === "running" && leftovers?.task === task.id;
  await run.record(event, ...(isInTree ? await warningsAbout(run, task, { base: leftovers.base, tree }) : []));
  if (run.state.state !== "running") return;
  if (event.type === "task.refused" && event.refusal.kind === "guard")
    await (await import("./originals-back.js")).putOriginalsBack(run, task);
  const { state, carry } = taskOf(run.state, task.id) ?? {};
  if (state === "blocked" && carry && carry.base !== carry.tree && run.state.leftovers?.task !== task.id) {
    await keepAside(run, { base: carry.tree, tree: carry.base }, NOT_ACCEPTED, task.id);
  }
}

/** What work that is not accepted costs depends on how its session ended. */
async function costOf(run: Run, task: Task, tree: string, refused?: Refused): Promise<RunEvent> {
  const { outcome, detail = "", from = tree } = task.submission!;
  const about = { task: task.id, tree };
  const refuse = (refusal: Refusal): RunEvent => ({ type: "task.refused", ...about, refusal });
  // A red check is to be expected of unfinished work. Any other objection is news for the next session.
  const objection = refused && refused.refusal.kind !== "check" ? refused.refusal : undefined;
  const handover = objection && `As it stands, the work would be refused: ${objection.message}\n${objection.detail}`;
  switch (outcome) {
    case "done":
      return { type: "task.refused", ...about, ...refused! };
    case "blocked": {
      const decision = task.reminded ? undefined : decisionAnswering(run.state, detail);
      if (!decision) return { type: "task.blocked", ...about, question: detail };
      const answer = `You asked: ${oneLine(detail, 200)} That is already decided. ${describeNote(decision)}`;
      return { type: "task.continued", ...about, why: "reminded", handover: answer };
    }
    case "partial": {
      const session = { base: from, tree };
      const hasMoved = await hasChanged(run, task, session, await changesOf(gitOf(run), session));
      return hasMoved ? { type: "task.continued", ...about, why: "partial", handover } : refuse(NO_CHANGE);
    }
    case "failed":
      return refuse({ kind: "failed", message: `the agent failed: ${oneLine(detail, 300)}`, detail });
    case "timed-out":
      return refuse({
        kind: "timed-out",
        message: detail,
        detail: "Its edits are kept. Work in smaller steps, and start nothing that waits for input.",
      });
    default:
      return { type: "task.continued", ...about, why: outcome, handover };
  }
}
