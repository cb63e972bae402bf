import { words } from "../core/words/index.js";
import { checksAsMaterial } from "../roles/judge.js";
import { isSupervised, requiredTasks } from "../core/queries.js";
import template from "../roles/prompts/final-judge.md?raw";
import { clip } from "../roles/render.js";
import type { Run } from "../store/run.js";
import { diffFor } from "./assistant.js";
import { noOpinion } from "./judge.js";
import { Approval } from "../roles/verdict.js";
import { askForVerdict } from "./verdict.js";

/** The final judge holds the verified tree against the mission. Gives the problem, if there was no verdict. */
export async function review(run: Run): Promise<string | undefined> {
  const { start, verification } = run.state;
  const tree = verification.tree!;
  const tasks = requiredTasks(run.state).map(({ id, title, evidence }) => `${id}: ${title} (${evidence})`);
  const answer = await askForVerdict(run, "final-judge", Approval, template, [
    { heading: "The mission", text: clip(run.mission, 20_000) },
    { heading: "The tasks", text: clip(tasks.join("\n"), 10_000) },
    checksAsMaterial(verification.checks),
    await diffFor(run, { base: start!.tree, tree }),
  ]);
  if ("verdict" in answer) {
    await run.record({ type: "run.reviewed", tree, ...answer.verdict });
    return undefined;
  }
  const { problem, isHeld } = noOpinion(run, "final-judge", answer);
  const reason = { code: "judge-unavailable", ...words("run.awaits-final-judge", { problem }) } as const;
  if (!isHeld && isSupervised(run.state)) await run.record({ type: "run.paused", reason });
  return answer.problem;
}
