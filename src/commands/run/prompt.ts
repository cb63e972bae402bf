import { lstatSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { quote } from "shell-quote";
import * as z from "zod";
import { jsonObjectsIn } from "../../agents/reply.js";
import { describeProject } from "../../checks/project-commands.js";
import { LongRunError, messageOf } from "../../core/errors.js";
import { Settings, withUsualNames } from "../../core/settings.js";
import { languageOf } from "../../core/text.js";
import ideaTemplate from "../../roles/prompts/idea.md?raw";
import noteEnglish from "../../roles/prompts/mission-note.en.md?raw";
import noteChinese from "../../roles/prompts/mission-note.zh.md?raw";
import plannerTemplate from "../../roles/prompts/planner.md?raw";
import { LANGUAGE_NAMES, render } from "../../roles/render.js";
import { redactor } from "../../system/secrets.js";
import { type Mission, readMissionFile, renderMissionFile } from "../../task-files/mission-file.js";
import { askAlone } from "./ask-alone.js";
import { planIn } from "../../engine/plan.js";
import { type Draft, draftRun } from "./start.js";

export interface IdeaRequest {
  cwd: string;
  env: NodeJS.ProcessEnv;
  idea: string;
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

interface Proposal {
  mission: Mission;
  profile?: string;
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
export async function writeMission({ cwd, env, idea, settings, signal }: IdeaRequest): Promise<WrittenMission> {
  if (idea.trim() === "")
    throw new LongRunError("bad-input", 'The idea is empty. Give one: longrun prompt "a blog with comments"');
  const draft = await draftRun({ cwd, env, mission: idea, settings, purpose: "dry-run" });
  const { mission, profile, text } = await proposeMission(draft, signal);
  const { language } = draft.first.naming;
  const { file, noteFile } = freeNames(cwd, FILES[language]);
  const typed = Settings.parse(withUsualNames(settings));
  const flags = [
    ...(profile && profile !== "coding" ? ["--profile", profile] : []),
    ...(languageOf(mission.goal) === language ? [] : ["--language", language]),
    ...(typed.agents ?? []).flatMap((agent) => ["--agent", agent]),
    ...(typed.model ? ["--model", typed.model] : []),
  ];
  const command = `longrun run -f ${quote([relative(cwd, file), ...flags])}`;
  try {
    writeFileSync(file, text, { flag: "wx" });
    writeFileSync(noteFile, render(FILES[language].template, { file: relative(cwd, file), command }), { flag: "wx" });
  } catch (cause) {
    const problem = `The mission cannot be written to ${cwd} (${messageOf(cause)}). Save it somewhere else`;
    throw new LongRunError("bad-input", `${problem}:\n\n${text}`, { cause });
  }
  return { ...mission, text, file, noteFile, command };
}

/** A plan that cannot be used is asked for again, with the reason. */
export async function proposeMission(draft: Draft, signal?: AbortSignal): Promise<Proposal> {
  let problem: string | undefined;
  for (let attempt = 1; attempt <= draft.first.options.maxRetries + 1; attempt++) {
    const answer = await askAlone(draft, "planner", { prompt: promptFor(draft, problem), attempt }, signal);
    if (signal?.aborted) throw new LongRunError("bad-input", "Interrupted. Nothing was written.");
    if ("problem" in answer) {
      const fix = "Put that right, or name another with --planner SPEC.";
      throw new LongRunError("missing-prerequisite", `The planner gave no answer (${answer.problem}). ${fix}`);
    }
    try {
      return proposalIn(answer.reply, draft);
    } catch (error) {
      if (!(error instanceof LongRunError)) throw error;
      problem = error.message;
    }
  }
  const fix = "Say more about the idea, or name another with --planner SPEC.";
  throw new LongRunError("bad-input", `The planner gave no usable mission: ${problem} ${fix}`);
}

function promptFor({ first, workspace, mission }: Draft, problem?: string): string {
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

function proposalIn(reply: string, { first, workspace, mission: idea }: Draft): Proposal {
  const { options, naming, testCommand } = first;
  const { tasks, profile, deliverables } = planIn(reply, workspace.root);
  const terms = Terms.parse(jsonObjectsIn(reply).findLast((one) => Object.hasOwn(one as object, "tasks")) ?? {});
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
  readMissionFile(text, "The plan");
  return { mission, profile: options.profile ?? profile, text };
}

function freeNames(cwd: string, names: typeof FILES.en): { file: string; noteFile: string } {
  for (let number = 1; ; number++) {
    const pathOf = (name: string): string => join(cwd, `${name}${number > 1 ? names.numbered + number : ""}.md`);
    const [file, noteFile] = [pathOf(names.mission), pathOf(names.note)];
    if (![file, noteFile].some((path) => lstatSync(path, { throwIfNoEntry: false }))) return { file, noteFile };
  }
}
