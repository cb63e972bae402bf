import { resolve } from "node:path";
import type { Facts, Opinion } from "../core/facts.js";
import { turnFor } from "../core/limits.js";
import { remarkMade } from "../core/records.js";
import type { Role } from "../core/session.js";
import type { Task, Work } from "../core/task.js";
import { oneLine } from "../core/text.js";
import { type Words, words } from "../core/words/index.js";
import { patchOf } from "../git/trees.js";
import { changedTestsAsMaterial, checksAsMaterial, taskAsMaterial, whyAsked } from "../roles/judge.js";
import judgeTemplate from "../roles/prompts/judge.md?raw";
import lookTemplate from "../roles/prompts/look.md?raw";
import secondTemplate from "../roles/prompts/second-opinion.md?raw";
import type { Material } from "../roles/render.js";
import type { Run } from "../store/run.js";
import type { Problem } from "./ask.js";
import { diffFor, notesAsMaterial, problemWithImage, withoutAssistant } from "./assistant.js";
import { checkoutOf, gitOf } from "./checkout.js";
import { Approval, Score } from "../roles/verdict.js";
import { askForVerdict } from "./verdict.js";

/** What the judge makes of work that has passed its checks. The assistant, if there is one, may make it think again. */
export async function judgeWork(run: Run, task: Task, work: Work, facts: Partial<Facts>): Promise<Opinion> {
  const { passScore, assistant } = run.state.options;
  const guard = facts.guard!;
  const files = [...guard.allowed, ...guard.edited].map((path) => `:(literal)${path}`);
  const testsDiff = files.length > 0 ? await patchOf(gitOf(run), work, "--unified=15", "--", ...files) : "";
  const material = [
    ...taskAsMaterial(run.mission, task),
    checksAsMaterial([...facts.own!, ...facts.runWide!]),
    ...changedTestsAsMaterial(guard, testsDiff),
    ...notesAsMaterial(run),
    await diffFor(run, work, task.id),
  ];
  const about = { task: task.id, view: whyAsked(facts) };
  const askJudge = (more: Material[]) =>
    askForVerdict(run, "judge", Score, judgeTemplate, [...material, ...more], about);
  let judged = await askJudge([]);
  let secondOpinion: string | undefined;
  if ("verdict" in judged && judged.verdict.score >= passScore && assistant) {
    const second = await askForVerdict(run, "assistant", Score, secondTemplate, material, about);
    if ("problem" in second) await withoutAssistant(run, "second-opinion", second.problem, task.id);
    else if (second.verdict.score < passScore) {
      secondOpinion = `${second.verdict.score}/10: ${second.verdict.suggestions.join("; ")}`;
      judged = await askJudge([
        { heading: "The assistant disagrees. Weigh its view, then decide", text: secondOpinion },
      ]);
    }
  }
  if ("problem" in judged) return noOpinion(run, "judge", judged);
  const verdict = { ...judged.verdict, secondOpinion };
  if (verdict.score >= passScore) return { verdict };
  if (secondOpinion) {
    // The redo gets a verdict of its own, and the report is still to show this.
    const said = words("remark.assistant-disagreed", { opinion: oneLine(secondOpinion, 300) });
    await run.record(remarkMade("assistant", said, task.id));
  }
  const { score, suggestions } = verdict;
  const said = words("refusal.judge", { score, passScore, suggestions: oneLine(suggestions.join("; "), 200) });
  return { verdict, refusal: { kind: "judge", ...said, detail: suggestions.map((one) => `- ${one}`).join("\n") } };
}

/** The assistant holds the task's pictures against its criteria. */
export async function lookAtPictures(run: Run, task: Task): Promise<Opinion> {
  const refused = (said: Words, detail = said.message): Opinion => ({ refusal: { kind: "check", ...said, detail } });
  const images = task.images.map((image) => resolve(checkoutOf(run).dir, image));
  for (const [index, path] of images.entries()) {
    const problem = problemWithImage(path);
    if (problem) return refused(words("refusal.image", { path: task.images[index]!, problem }));
  }
  const material = taskAsMaterial(run.mission, task);
  const seen = await askForVerdict(run, "assistant", Approval, lookTemplate, material, { task: task.id, images });
  if ("problem" in seen) return noOpinion(run, "assistant", seen);
  const issues = seen.verdict.issues.join("; ");
  return seen.verdict.approved ? {} : refused(words("refusal.pictures", { issues: oneLine(issues, 250) }), issues);
}

export function noOpinion(
  { state, clock }: Run,
  role: Role,
  { problem, said, isHeld }: Problem,
): Extract<Opinion, { isHeld: boolean }> {
  return {
    problem: said ?? { message: problem },
    isHeld: isHeld === true || turnFor(state, role, clock.now()).type !== "go",
  };
}
