import { remarkMade } from "../core/records.js";
import { type Words, words } from "../core/words/index.js";
import { statSync } from "node:fs";
import { join } from "node:path";
import type { Refusal, Task, Work } from "../core/task.js";
import { oneLine, shorten } from "../core/text.js";
import { clip, LANGUAGE_NAMES, type Material, render } from "../roles/render.js";
import template from "../roles/prompts/summarize.md?raw";
import type { Run } from "../store/run.js";
import { filesIn } from "../system/files.js";
import { readText } from "../system/text.js";
import { gitOf } from "./checkout.js";
import { patchOf } from "../git/trees.js";
import { type Answer, ask } from "./ask.js";

const DIFF_BYTES = 60_000;
/** What a brief holds of a refusal. */
const REFUSAL_BYTES = 1_200;
const SUMMARY_LABEL = "The assistant's summary:";
const ASSISTANT_BYTES = 300_000;
const IMAGE_BYTES = 10 * 1024 * 1024;

export interface Summary {
  reader: string;
  most: number;
  material: Material[];
  task?: string;
}

async function summarize(run: Run, { reader, most, material, task }: Summary): Promise<Answer> {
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
  return "reply" in answer ? answer.reply : withoutAssistant(run, "summary", answer.problem, summary.task);
}

export async function withoutAssistant(
  run: Run,
  wanted: "summary" | "second-opinion",
  problem: string,
  task?: string,
): Promise<undefined> {
  const said = words(`remark.no-${wanted}`, { problem: oneLine(problem, 200) });
  await run.record(remarkMade("assistant", said, task));
  return undefined;
}

/** A refusal that the next brief would have to cut opens with a summary of the whole. */
export async function fitForBrief(run: Run, task: Task, refusal: Refusal): Promise<Refusal> {
  const { state, options } = run.state;
  const isRedone = state === "running" && task.retries < options.maxRetries;
  const fits = Buffer.byteLength(refusal.detail) <= REFUSAL_BYTES || refusal.detail.includes(SUMMARY_LABEL);
  if (fits || !isRedone || !options.assistant) return refusal;
  const material = [{ heading: "Why its work was refused", text: `${refusal.message}\n${refusal.detail}` }];
  const summary = await trySummary(run, { reader: "the worker's next brief", most: 600, material, task: task.id });
  return summary ? { ...refusal, detail: `${SUMMARY_LABEL}\n${summary}\n\n${refusal.detail}` } : refusal;
}

/** The working notes of a research or office run, which no diff holds. */
export function notesAsMaterial({ folder }: Run): Material[] {
  const notes = filesIn(join(folder.dir, "artifacts")).filter((path) => path.endsWith(".md"));
  const text = notes.map((path) => `${path}\n${clip(readText(path), 4_000)}`).join("\n\n");
  return notes.length > 0 ? [{ heading: "The working notes", text: clip(text, 20_000) }] : [];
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
  const parts = [clip(files, 10_000), summary && `${SUMMARY_LABEL}\n${summary}`, clip(patch, DIFF_BYTES / 2)];
  return { heading: "The diff, cut for length: read the files for the rest", text: parts.filter(Boolean).join("\n\n") };
}

/** Why a picture cannot be shown to a model, as the end of a sentence. */
export function problemWithImage(path: string): Words | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) return words("image.missing");
  if (stats.size === 0) return words("image.empty");
  if (!/\.(png|jpe?g|gif|webp)$/i.test(path)) return words("image.wrong-type");
  return stats.size > IMAGE_BYTES ? words("image.too-large") : undefined;
}
