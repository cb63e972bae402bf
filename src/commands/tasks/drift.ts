import { fingerprintOf } from "../../checks/changed.js";
import { brokenDecisions } from "../../checks/decisions.js";
import { type Fate, fateOfDoneWork } from "../../checks/undone.js";
import { driftInReply } from "../../core/drift.js";
import { readyTasks } from "../../core/queries.js";
import { someOf } from "../../core/text.js";
import type { Run } from "../../store/run.js";
import type { Workspace } from "../../store/workspace.js";
import { plain } from "../../views/plain.js";
import { preamble } from "../../views/preamble.js";
import { checkoutOf, gitOf } from "../../engine/checkout.js";
import { changesOf } from "../../git/trees.js";
import { withRun } from "../../engine/open.js";

interface Finding {
  effect: "refusal" | "warning";
  message: string;
}

export interface Drift {
  findings: Finding[];
  /** How many looks in a row have found drift. */
  inARow: number;
  /** From the second in a row: the preamble for the new chat that is due. */
  preamble?: string;
}

const DRIFTS_BEFORE_A_NEW_CHAT = 2;

/** Holds the edits since the last accepted task, and an agent's reply, against what the run has settled. It runs no check. */
export function checkDrift(workspace: Workspace, wanted: string | undefined, reply = ""): Promise<Drift> {
  return withRun(workspace, wanted ?? workspace.env.LONGRUN_RUN_ID, async (run) => {
    const inReply = driftInReply(run.state, plain(reply)).map(warning);
    const findings = [...(await driftInFiles(run)), ...inReply];
    // A worker may look, but its look neither counts against it nor clears its warnings.
    if (!workspace.env.LONGRUN_ROLE && (findings.length > 0 || run.state.drift.inARow > 0)) {
      const messages = findings.map(({ message }) => message);
      await run.record({ type: "drift.checked", findings: messages, task: readyTasks(run.state)[0]?.id });
    }
    const { inARow } = run.state.drift;
    const isLost = findings.length > 0 && inARow >= DRIFTS_BEFORE_A_NEW_CHAT;
    return { findings, inARow, ...(isLost && { preamble: preamble(run.state) }) };
  });
}

async function driftInFiles(run: Run): Promise<Finding[]> {
  const { agreed, leftovers } = run.state;
  if (!agreed) return [];
  const work = { base: leftovers?.base ?? agreed.tree, tree: await checkoutOf(run).snapshot() };
  const fingerprint = fingerprintOf(run, work.tree);
  const repeats = readyTasks(run.state).flatMap(({ id, failedWork }) => {
    const failed = failedWork?.find((earlier) => earlier.fingerprint === fingerprint);
    return failed ? `This same diff already failed on task ${id}: ${failed.refusal.message}` : [];
  });
  const refusals = [...(await brokenDecisions(run, work)), ...repeats];
  const fates = await fateOfDoneWork(run, work, await changesOf(gitOf(run), work));
  return [
    ...refusals.map((message): Finding => ({ effect: "refusal", message })),
    ...fates.flatMap(harmTo).map(warning),
  ];
}

function harmTo({ task, rewritten, undone }: Fate): string[] {
  const gone = undone.map(({ path }) => path);
  return [
    ...(rewritten.length > 0 ? [`Lines of the finished task ${task.id} were rewritten in ${someOf(rewritten)}`] : []),
    ...(gone.length > 0 ? [`The changes of the finished task ${task.id} to ${someOf(gone)} are gone`] : []),
  ];
}

function warning(message: string): Finding {
  return { effect: "warning", message };
}
