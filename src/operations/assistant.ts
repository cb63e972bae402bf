import type { Work } from "../core/task.js";
import { oneLine, shorten } from "../core/text.js";
import { clip, LANGUAGE_NAMES, type Material, render } from "../prompts/render.js";
import template from "../prompts/summarize.md?raw";
import type { Run } from "../store/run.js";
import { gitOf } from "../workspace/run-checkout.js";
import { patchOf } from "../workspace/trees.js";
import { type Answer, ask } from "./ask.js";

const DIFF_BYTES = 60_000;
const ASSISTANT_BYTES = 300_000;

export interface Summary {
  reader: string;
  most: number;
  material: Material[];
  task?: string;
}

export async function summarize(run: Run, { reader, most, material, task }: Summary): Promise<Answer> {
  const within = material.map(({ heading, text }) => ({ heading, text: clip(text, ASSISTANT_BYTES) }));
  const prompt = render(template, {
    reader,
    most,
    material: within,
    language: LANGUAGE_NAMES[run.state.naming.language],
  });
  const answer = await ask(run, "assistant", { prompt, task });
  if ("problem" in answer) return answer;
  return answer.reply.trim() === ""
    ? { problem: "its reply was empty" }
    : { reply: shorten(answer.reply.trim(), most) };
}

/** A summary if there is an assistant and it answers. The run goes on either way. */
export async function trySummary(run: Run, summary: Summary): Promise<string | undefined> {
  if (!run.state.options.assistant) return undefined;
  const answer = await summarize(run, summary);
  return "reply" in answer
    ? answer.reply
    : withoutAssistant(run, `a summary for ${summary.reader}`, answer.problem, summary.task);
}

export async function withoutAssistant(run: Run, wanted: string, problem: string, task?: string): Promise<undefined> {
  const message = `The assistant failed, so the run went on without ${wanted} (${oneLine(problem, 200)})`;
  await run.record({ type: "remark.made", remark: { kind: "assistant", message, task } });
  return undefined;
}

/** A diff for a judge. One that is too large comes as its list of files, a summary and its opening. */
export async function diffFor(run: Run, work: Work, task?: string): Promise<Material> {
  const patch = await patchOf(gitOf(run), work);
  if (Buffer.byteLength(patch) <= DIFF_BYTES) return { heading: "The diff", text: patch || "Nothing was changed." };
  const summary = await trySummary(run, {
    reader: "the judge",
    most: 6_000,
    material: [{ heading: "The diff", text: patch }],
    task,
  });
  const files = await gitOf(run).run(["diff-tree", "-r", "-M", "--numstat", work.base, work.tree]);
  const parts = [clip(files, 10_000), summary && `The assistant's summary:\n${summary}`, clip(patch, DIFF_BYTES / 2)];
  return { heading: "The diff, cut for length: read the files for the rest", text: parts.filter(Boolean).join("\n\n") };
}
