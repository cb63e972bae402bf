import { lstatSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { quote } from "shell-quote";
import * as z from "zod";
import { modelAskedFor } from "../../agents/model-request.js";
import { jsonObjectsIn } from "../../agents/reply.js";
import { describeProject } from "../../checks/project-commands.js";
import { LongRunError, messageOf } from "../../core/errors.js";
import { Settings, withUsualNames } from "../../core/settings.js";
import type { RunState } from "../../core/state.js";
import { languageOf } from "../../core/text.js";
import { type Words, words } from "../../core/words/index.js";
import ideaTemplate from "../../roles/prompts/idea.md?raw";
import noteEnglish from "../../roles/prompts/mission-note.en.md?raw";
import noteChinese from "../../roles/prompts/mission-note.zh.md?raw";
import plannerTemplate from "../../roles/prompts/planner.md?raw";
import { LANGUAGE_NAMES, render } from "../../roles/render.js";
import { redactor } from "../../system/secrets.js";
import { type Mission, readMissionFile, renderMissionFile } from "../../task-files/mission-file.js";
import { askAlone } from "./ask-alone.js";
import { planIn } from "../../roles/planner.js";
import { withTermsIn } from "./mission-terms.js";
import { type Draft, draftRun } from "./start.js";

export interface IdeaRequest {
  cwd: string;
  env: NodeJS.ProcessEnv;
  idea: string;
  /** A plan that the open session has written, in the form of a planner's reply. No planner is then asked. */
  plan?: string;
  settings: Settings;
  signal: AbortSignal;
}

export interface WrittenMission extends Mission {
  text: string;
  file: string;
  noteFile: string;
  /** The shell command that runs it. */
  command: string;
}

type Subject = Omit<Draft, "events">;

interface Proposal {
  mission: Mission;
  profile?: RunState["profile"];
  text: string;
}

const FILES = {
  en: { mission: "mission", note: "mission-how-to-run", numbered: "-", template: noteEnglish },
  zh: { mission: "待执行 Prompt", note: "待执行 Prompt 使用说明", numbered: " ", template: noteChinese },
};

const lines = z
  .union([z.array(z.string()), z.string().transform((one) => [one])])
  .catch([])
  .transform((all) => all.map((line) => line.trim()).filter(Boolean));
const Terms = z.object({ goal: z.string().trim().catch(""), checks: lines, limits: lines });

/** Has the planner turn a rough idea into a mission file. It starts no run, and overwrites nothing. */
export async function writeMission({ cwd, env, idea, plan, settings, signal }: IdeaRequest): Promise<WrittenMission> {
  const wish = idea.trim() || termsIn(plan ?? "").goal;
  if (wish === "") throw new LongRunError("bad-input", words(plan === undefined ? "prompt.no-idea" : "prompt.no-goal"));
  const draft = await draftRun({ cwd, env, mission: wish, settings, purpose: "dry-run" });
  const { mission, profile, text } = plan === undefined ? await proposeMission(draft, signal) : proposalIn(plan, draft);
  const { language } = draft.first.naming;
  const { file, noteFile } = freeNames(cwd, FILES[language]);
  const typed = Settings.parse(withUsualNames(settings));
  // The goal is the planner's own text, and may no longer name the model or the mode that the idea asked for.
  const model = typed.model ?? modelAskedFor(idea);
  const { mode, until } = withTermsIn(idea, {});
  const flags = [
    ...(profile && profile !== "coding" ? ["--profile", profile] : []),
    ...(languageOf(mission.goal) === language ? [] : ["--language", language]),
    ...(typed.agents ?? []).flatMap((agent) => ["--agent", agent]),
    ...(model ? ["--model", model] : []),
    ...(mode ? ["--mode", mode] : []),
    ...(until ? ["--until", until] : []),
  ];
  const command = `longrun run -f ${quote([relative(cwd, file), ...flags])}`;
  try {
    writeFileSync(file, text, { flag: "wx" });
    writeFileSync(noteFile, render(FILES[language].template, { file: relative(cwd, file), command }), { flag: "wx" });
  } catch (cause) {
    throw new LongRunError("bad-input", words("prompt.cannot-write", { cwd, why: messageOf(cause), text }), { cause });
  }
  return { ...mission, text, file, noteFile, command };
}

/** A plan that cannot be used is asked for again, with the reason. */
export async function proposeMission(draft: Subject, signal?: AbortSignal): Promise<Proposal> {
  let problem: Words | undefined;
  for (let attempt = 1; attempt <= draft.first.options.maxRetries + 1; attempt++) {
    const answer = await askAlone(draft, "planner", { prompt: promptFor(draft, problem?.message), attempt }, signal);
    if (signal?.aborted) throw new LongRunError("bad-input", words("prompt.interrupted"));
    if ("problem" in answer)
      throw new LongRunError("missing-prerequisite", words("prompt.no-answer", { why: answer.said ?? answer.problem }));
    try {
      return proposalIn(answer.reply, draft);
    } catch (error) {
      if (!(error instanceof LongRunError)) throw error;
      problem = error.words;
    }
  }
  throw new LongRunError("bad-input", words("prompt.unusable", { why: problem! }));
}

function promptFor({ first, workspace, mission }: Subject, problem?: string): string {
  const { options, naming } = first;
  return render(`${plannerTemplate}\n${ideaTemplate}`, {
    mission,
    project: `${describeProject(workspace.root)}.${options.profile ? ` The profile is ${options.profile}.` : ""}`,
    checks: [
      ...options.checks.map((check) => `Must pass at the end: \`${check}\``),
      ...options.deliverables.map((path) => `Must exist at the end: ${path}`),
    ],
    problem,
    summary: naming.summary,
    language: LANGUAGE_NAMES[naming.language],
  });
}

function proposalIn(reply: string, { first, workspace, mission: idea }: Subject): Proposal {
  const { options, naming, testCommand } = first;
  const { tasks, profile, deliverables } = planIn(reply, workspace.root);
  const terms = termsIn(reply);
  // Named checks replace the repository's test command, which the planner's must not push out.
  const standing = options.checks.length > 0 || testCommand === null ? options.checks : [testCommand];
  const mission = {
    goal: terms.goal || redactor(workspace.env)(idea),
    deliverables: [...new Set([...options.deliverables, ...deliverables])],
    checks: [...new Set([...standing, ...terms.checks])],
    limits: terms.limits,
    tasks,
  };
  const text = renderMissionFile(mission, naming.language);
  readMissionFile(text);
  return { mission, profile: options.profile ?? profile, text };
}

function termsIn(reply: string): z.infer<typeof Terms> {
  return Terms.parse(jsonObjectsIn(reply).findLast((one) => Object.hasOwn(one as object, "tasks")) ?? {});
}

function freeNames(cwd: string, names: typeof FILES.en): { file: string; noteFile: string } {
  for (let number = 1; ; number++) {
    const pathOf = (name: string): string => join(cwd, `${name}${number > 1 ? names.numbered + number : ""}.md`);
    const [file, noteFile] = [pathOf(names.mission), pathOf(names.note)];
    if (![file, noteFile].some((path) => lstatSync(path, { throwIfNoEntry: false }))) return { file, noteFile };
  }
}
