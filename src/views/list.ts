import type { Language } from "../core/options.js";
import { progressOf } from "../core/queries.js";
import type { RunState, RunStatus } from "../core/state.js";
import { type Say, speaker } from "../core/words/index.js";
import { clip, columns } from "./columns.js";
import { nextStep, verdictOf } from "./facts.js";
import { plainLine } from "./plain.js";

export interface RunSummary extends Pick<RunState, "runId" | "name" | "state" | "updatedAt"> {
  /** The state, with whatever qualifies it: `complete, but forced`. */
  verdict: string;
  progress: { done: number; total: number; percent: number };
  nextStep: string;
  workspace: string;
}

export function runSummary(status: RunStatus, root: string, language: Language = "en"): RunSummary {
  const say = speaker(language);
  const { runId, name, state, updatedAt } = status;
  const verdict = verdictOf(status, say);
  const progress = progressOf(status);
  return { runId, name, state, verdict, progress, nextStep: nextStep(status, say), workspace: root, updatedAt };
}

/** A line a run, under the path of its workspace if there are several. Runs that share a name are told apart by id. */
export function listLines(
  summaries: RunSummary[],
  { all = false, archived = false } = {},
  say: Say = speaker("en"),
): string[] {
  if (summaries.length === 0) return [say(archived ? "list.none-archived" : "list.none")];
  const roots = [...new Set(summaries.map(({ workspace }) => workspace))];
  const row = ({ runId, name, verdict, progress, nextStep: step, workspace }: RunSummary): string[] => {
    const isShared = summaries.some((one) => one.name === name && one.workspace === workspace && one.runId !== runId);
    const shown = clip(plainLine(name), 40);
    const called = isShared ? `${shown} (${runId.slice(0, "YYYYMMDD-HHMMSS".length)})` : shown;
    return [called, verdict, `${progress.done}/${progress.total}, ${progress.percent}%`, clip(step, 50)];
  };
  const [heading, ...lines] = columns([say("list.heading").split("\t"), ...summaries.map(row)]);
  const group = (root: string): string[] => [
    ...(all || roots.length > 1 ? ["", plainLine(root)] : []),
    ...lines.filter((_, index) => summaries[index]!.workspace === root),
  ];
  return [heading!, ...roots.flatMap(group)];
}
