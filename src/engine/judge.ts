import { resolve } from "node:path";
import type { Proof } from "../checks/prove.js";
import type { Refusal, Task, Verdict, Work } from "../core/task.js";
import { oneLine } from "../core/text.js";
import judgeTemplate from "../roles/prompts/judge.md?raw";
import lookTemplate from "../roles/prompts/look.md?raw";
import { clip, type Material } from "../roles/render.js";
import secondTemplate from "../roles/prompts/second-opinion.md?raw";
import type { Run } from "../store/run.js";
import { checkoutOf } from "./checkout.js";
import type { Problem } from "./ask.js";
import { diffFor, notesAsMaterial, problemWithImage, withoutAssistant } from "./assistant.js";
import { Approval, askForVerdict, checksAsMaterial, pauseFor, Score } from "./verdict.js";

export interface Opinion {
  verdict?: Verdict;
  refusal?: Refusal;
}

/** What the assistant and the judge make of work that has passed its checks. Nothing, while it must wait for one of them. */
export async function judgeTask(run: Run, task: Task, work: Work, proof: Proof): Promise<Opinion | undefined> {
  const criteria = [task.title, ...task.criteria.map((criterion) => `- ${criterion}`)].join("\n");
  const about = [
    { heading: "The mission", text: clip(run.mission, 4_000) },
    { heading: "The task and its criteria", text: `${task.id}: ${criteria}` },
  ];
  const seen = task.images.length > 0 ? await lookAtImages(run, task, about) : {};
  if (!seen || seen.refusal || !run.state.options.judge) return seen;
  const edited = [...proof.allowedEdits, ...proof.editedTests];
  return score(run, task, [
    ...about,
    checksAsMaterial([...proof.own, ...proof.runWide]),
    ...(edited.length > 0
      ? [{ heading: "Existing tests or check definitions that it changed", text: edited.join("\n") }]
      : []),
    ...notesAsMaterial(run),
    await diffFor(run, work, task.id),
  ]);
}

async function score(run: Run, task: Task, material: Material[]): Promise<Opinion | undefined> {
  const { passScore, assistant } = run.state.options;
  const askJudge = (more: Material[]) =>
    askForVerdict(run, "judge", Score, judgeTemplate, [...material, ...more], { task: task.id });
  let judged = await askJudge([]);
  let secondOpinion: string | undefined;
  if ("verdict" in judged && judged.verdict.score >= passScore && assistant) {
    const second = await askForVerdict(run, "assistant", Score, secondTemplate, material, { task: task.id });
    if ("problem" in second) await withoutAssistant(run, "a second opinion", second.problem, task.id);
    else if (second.verdict.score < passScore) {
      secondOpinion = `${second.verdict.score}/10: ${second.verdict.suggestions.join("; ")}`;
      judged = await askJudge([
        { heading: "The assistant disagrees. Weigh its view, then decide", text: secondOpinion },
      ]);
    }
  }
  if ("problem" in judged) return waitFor(run, task, "judge", judged);
  const verdict = { ...judged.verdict, secondOpinion };
  if (verdict.score >= passScore) return { verdict };
  if (secondOpinion) {
    // The redo gets a verdict of its own, and the report is still to show this.
    const message = `The assistant disagreed with the judge, who then refused the work (${oneLine(secondOpinion, 300)})`;
    await run.record({ type: "remark.made", remark: { kind: "assistant", message, task: task.id } });
  }
  const message = `the judge gave ${verdict.score}/10, and ${passScore} passes: ${oneLine(verdict.suggestions.join("; "), 200)}`;
  return {
    verdict,
    refusal: { kind: "judge", message, detail: verdict.suggestions.map((one) => `- ${one}`).join("\n") },
  };
}

async function lookAtImages(run: Run, task: Task, material: Material[]): Promise<Opinion | undefined> {
  const refused = (message: string): Opinion => ({
    refusal: { kind: "check", message: oneLine(message, 300), detail: message },
  });
  const images = task.images.map((image) => resolve(checkoutOf(run).dir, image));
  for (const [index, path] of images.entries()) {
    const problem = problemWithImage(path);
    if (problem) return refused(`the image ${task.images[index]} ${problem}`);
  }
  const seen = await askForVerdict(run, "assistant", Approval, lookTemplate, material, { task: task.id, images });
  if ("problem" in seen) return waitFor(run, task, "assistant", seen);
  return seen.verdict.approved
    ? {}
    : refused(`the pictures do not meet the criteria: ${seen.verdict.issues.join("; ")}`);
}

/** The work stays as it is, to be judged and not redone. */
async function waitFor(
  run: Run,
  { id, submission }: Task,
  role: "judge" | "assistant",
  why: Problem,
): Promise<undefined> {
  await run.record({
    type: "task.submitted",
    task: id,
    submission: { ...submission!, outcome: "done", detail: why.problem, awaits: role },
  });
  await pauseFor(run, role, why, `Task ${id} has passed its checks, and waits for the ${role}`);
  return undefined;
}
