import { decisionsBrokenBy } from "../../checks/decisions.js";
import { declaresPackage, isManifest } from "../../checks/manifests.js";
import { type Fate, fatesAfter } from "../../checks/undone.js";
import { signsOfDrift } from "../../core/drift.js";
import { liveNotes, readyTasks } from "../../core/queries.js";
import type { Work } from "../../core/task.js";
import { oneLine } from "../../core/text.js";
import { type Words, words } from "../../core/words/index.js";
import type { Run } from "../../store/run.js";
import type { Workspace } from "../../store/workspace.js";
import { plain } from "../../views/plain.js";
import { preamble } from "../../views/preamble.js";
import { checkoutOf, gitOf } from "../../engine/checkout.js";
import { type Change, changesOf, readFileAt } from "../../git/trees.js";
import { withRun } from "../../engine/open.js";
import { packagesRuledOut } from "./ruled-out.js";

interface Finding extends Words {
  effect: "refusal" | "warning";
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
    const inReply = signsOfDrift(run.state, plain(reply)).map(warning);
    const findings = [...(await driftInFiles(run)), ...inReply];
    // A worker may look, but its look neither counts against it nor clears its warnings.
    if (!workspace.env.LONGRUN_ROLE && (findings.length > 0 || run.state.drift.inARow > 0)) {
      const messages = findings.map(({ message }) => message);
      const said = findings.map(({ message, line }) => ({ message, line }));
      await run.record({ type: "drift.checked", findings: messages, said, task: readyTasks(run.state)[0]?.id });
    }
    const { inARow } = run.state.drift;
    const isLost = findings.length > 0 && inARow >= DRIFTS_BEFORE_A_NEW_CHAT;
    return { findings, inARow, ...(isLost && { preamble: preamble(run.state) }) };
  });
}

async function driftInFiles(run: Run): Promise<Finding[]> {
  const { agreed } = run.state;
  if (!agreed) return [];
  const work = { base: agreed.tree, tree: await checkoutOf(run).snapshot() };
  const repeats = readyTasks(run.state).flatMap(({ id, failedWork }) => {
    const failed = failedWork?.find((earlier) => earlier.fingerprint === work.tree);
    return failed ? words("drift.same-diff", { task: id, why: failed.refusal }) : [];
  });
  const refusals = [...(await decisionsBrokenBy(gitOf(run), run.state, work)), ...repeats];
  const changes = await changesOf(gitOf(run), work);
  const fates = await fatesAfter(gitOf(run), run.state, work, changes);
  return [
    ...refusals.map((said) => finding("refusal", said)),
    ...[...(await ruledOutPackages(run, work, changes)), ...fates.flatMap(harmTo)].map(warning),
  ];
}

/** A decision with no `forbid` refuses nothing, but a new dependency that its words rule out is worth a warning. */
async function ruledOutPackages(run: Run, { base, tree }: Work, changes: Change[]): Promise<Words[]> {
  const declares = async (at: string, path: string, name: string): Promise<boolean> =>
    declaresPackage(path, new TextDecoder().decode(await readFileAt(gitOf(run), at, path)), name);
  const found: Words[] = [];
  for (const { id, text } of liveNotes(run.state, "decision").filter(({ forbid }) => !forbid))
    for (const name of packagesRuledOut(text))
      for (const path of changes.map((change) => change.path).filter(isManifest))
        if ((await declares(tree, path, name)) && !(await declares(base, path, name)))
          found.push(words("drift.ruled-out", { path, name, id, text: oneLine(text, 100) }));
  return found;
}

function harmTo({ task: { id: task }, rewritten, undone }: Fate): Words[] {
  return [
    ...(rewritten.length > 0 ? [words("drift.rewritten", { task, files: rewritten })] : []),
    ...(undone.length > 0 ? [words("drift.gone", { task, files: undone.map(({ path }) => path) })] : []),
  ];
}

function warning(said: Words): Finding {
  return finding("warning", said);
}

function finding(effect: Finding["effect"], said: Words): Finding {
  return { effect, ...said };
}
