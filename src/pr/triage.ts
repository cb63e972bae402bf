import * as z from "zod";
import { turnFor } from "../core/limits.js";
import { ANSWER_KINDS, type Triaged } from "../core/pull-request.js";
import { placeOf, withFixTasks } from "../core/pull-request-rules.js";
import { oneLine } from "../core/text.js";
import { words } from "../core/words/index.js";
import { askForVerdict } from "../engine/verdict.js";
import template from "../roles/prompts/triage.md?raw";
import { clip, LANGUAGE_NAMES, type Material } from "../roles/render.js";
import type { Form } from "../roles/verdict.js";
import type { Run } from "../store/run.js";
import type { GitHub } from "./github/client.js";
import { allFindings, awaitingAnswer, earlierDecline, type Finding, outsidersIn } from "./github/findings.js";
import { advance, inRound, moveOn, pause, pullOf, sayIn } from "./progress.js";
import { lookAt } from "./review.js";

const BATCH = 5;

export const shortText = z
  .string()
  .trim()
  .min(1)
  .transform((text) => oneLine(text, 800));
const Decision = z
  .object({
    finding: z.coerce.number(),
    verdict: z.string().toLowerCase().pipe(z.enum(ANSWER_KINDS)),
    reason: shortText,
    change: shortText.optional().catch(undefined),
    rest: shortText.optional().catch(undefined),
  })
  .refine(({ verdict, rest }) => verdict !== "partial" || rest !== undefined);
type Decision = z.infer<typeof Decision>;

/** One batch a call, each recorded, so that a limit or a kill loses no more than that. */
export async function triage(run: Run, github: GitHub): Promise<void> {
  const pr = await lookAt(run, github);
  if (!pr) return;
  const { trust } = run.state.options;
  const [all, awaiting] = [allFindings(pr, trust), awaitingAnswer(pr, trust)];
  const isAbout = (one: Triaged, finding: Finding): boolean =>
    one.id === finding.id && one.lastCommentId === finding.lastCommentId;
  const known = awaiting.map(
    (finding) => pullOf(run).triaged.find((one) => isAbout(one, finding)) ?? byRule(run, all, finding),
  );
  const decided = known.filter((one) => one !== undefined);
  const batch = awaiting.filter((_, index) => !known[index]).slice(0, BATCH);
  if (batch.length === 0) return startFixes(run, decided);

  const decisions = await askReader(run, "triage", formFor(batch.length), template, materialFor(run, all, batch));
  if (!decisions) return;
  const fresh = batch.map((finding, index) => {
    const { verdict: kind, reason, change, rest } = decisions.findings.find((one) => one.finding === index + 1)!;
    return { ...about(finding), kind, reason, change, ...(kind === "partial" && { rest }) };
  });
  await moveOn(run, { triaged: [...decided, ...fresh] });
}

/** Asks the planner's agent, which may only read. With no verdict, the run waits for that agent or is paused. */
export async function askReader<T>(
  run: Run,
  task: "triage" | "recap",
  form: Form<T>,
  prompt: string,
  material: Material[],
): Promise<T | undefined> {
  const view = { language: LANGUAGE_NAMES[run.state.naming.language] };
  const answer = await askForVerdict(run, "planner", form, prompt, material, { task, view });
  if ("verdict" in answer) return answer.verdict;
  if (turnFor(run.state, "planner", run.clock.now()).type === "go")
    await pause(run, `no-${task}`, words(`pr.no-${task}`, { problem: answer.problem }));
  return undefined;
}

/** What needs no model. An outsider's words reach none, so they can steer neither a fix nor a reply. */
function byRule(run: Run, all: Finding[], finding: Finding): Triaged | undefined {
  if (finding.thread && !finding.owned) {
    const logins = outsidersIn(finding.thread, run.state.options.trust);
    const reason = sayIn(run)("pr.reply.outsider", { place: placeOf(finding), logins });
    return { ...about(finding), quote: "", kind: "escalate", reason };
  }
  // A thread in which a trusted person has taken Copilot's side is no mere repeat.
  const earlier = (finding.thread?.comments.length ?? 1) === 1 && earlierDecline(all, finding);
  if (!earlier) return undefined;
  return { ...about(finding), kind: "decline", reason: sayIn(run)("pr.reply.repeat", { url: earlier.url }) };
}

export function about({ id, lastCommentId, thread, path, line, text }: Finding): Omit<Triaged, "kind" | "reason"> {
  return { id, lastCommentId, isThread: thread !== null, path, line, quote: clip(text, 800) };
}

function formFor(count: number): Form<{ findings: Decision[] }> {
  const numbers = Array.from({ length: count }, (_, index) => index + 1);
  const coversAll = (decisions: Decision[]): boolean =>
    numbers.every((number) => decisions.some(({ finding }) => finding === number));
  return { key: "findings", schema: z.object({ findings: z.array(Decision).refine(coversAll) }), worth: () => 0 };
}

function materialFor(run: Run, all: Finding[], batch: Finding[]): Material[] {
  const findings = batch.map((finding, index) => {
    const { thread, text } = finding;
    const said = thread?.comments.map(({ author, body }) => `${author?.login}: ${clip(body, 6_000)}`) ?? [text];
    const place = `${oneLine(placeOf(finding), 300)}${thread?.isOutdated ? ", which has changed since" : ""}`;
    return { heading: `Finding ${index + 1}, on ${place}`, text: clip(said.join("\n\n"), 30_000) };
  });
  const declined = all
    .filter(({ owned, answer, path }) => owned && answer?.kind === "decline" && batch.some((one) => one.path === path))
    .slice(-20)
    .map((finding) => `- ${oneLine(`${placeOf(finding)}: ${finding.text}`, 400)} (answered in ${finding.answer?.url})`);
  return [...historyOf(run), { heading: "Declined earlier", text: declined.join("\n") || "None." }, ...findings];
}

export function historyOf(run: Run): Material[] {
  const { purpose, rounds } = pullOf(run);
  const lines = rounds.flatMap(({ round, summary, answers }) => [
    `Round ${round}: ${summary}`,
    ...answers.slice(0, 15).map(({ kind, about: finding }) => `- ${kind}: ${finding}`),
  ]);
  return [
    { heading: "What the pull request is for", text: purpose },
    { heading: "The rounds so far", text: lines.join("\n") || "None." },
  ];
}

function startFixes(run: Run, decided: Triaged[]): Promise<void> {
  const { triaged, tasks } = withFixTasks(decided, run.state.tasks, LANGUAGE_NAMES[run.state.naming.language]);
  const counts = words("pr.round.triaged", { findings: triaged.length, fixes: tasks.length });
  const added = tasks.length > 0 ? [{ type: "tasks.added", tasks, origin: "finding" } as const] : [];
  return advance(run, triaged.length > 0 ? inRound(run, counts) : undefined, { step: "push", triaged }, ...added);
}
