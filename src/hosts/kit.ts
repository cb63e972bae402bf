import { join } from "node:path";
import { quote } from "shell-quote";
import judge from "../../plugin/agents/longrun-judge.agent.md?raw";
import planner from "../../plugin/agents/longrun-planner.agent.md?raw";
import worker from "../../plugin/agents/longrun-worker.agent.md?raw";
import hooksFile from "../../plugin/hooks/hooks.json?raw";
import run from "../../plugin/skills/longrun/SKILL.md?raw";
import pr from "../../plugin/skills/longrun-pr/SKILL.md?raw";
import prompt from "../../plugin/skills/longrun-prompt/SKILL.md?raw";
import resume from "../../plugin/skills/longrun-resume/SKILL.md?raw";
import status from "../../plugin/skills/longrun-status/SKILL.md?raw";
import { type Entry, OWN_MARK, ownFile } from "./entry.js";

// plugin/ is the one source. The marketplace serves it as it is; `install` adds where the command is.

/** Node and LongRun's script, by their full paths, since a host's PATH may have neither. */
export type Launcher = [node: string, script: string];

export interface Hook {
  /** Claude Code's name for it. */
  event: string;
  command: string;
  timeout: number;
}

const SKILLS = [run, prompt, resume, status, pr];

export function skillFiles(folder: string, launcher: Launcher): Entry[] {
  return SKILLS.map((text) => ownFile(join(folder, nameIn(text), "SKILL.md"), signed(text, launcher)));
}

export function agentFiles(folder: string, launcher: Launcher): Entry[] {
  return [planner, worker, judge].map((text) =>
    ownFile(join(folder, `${nameIn(text)}.agent.md`), signed(text, launcher)),
  );
}

/** Release 0.1 gave VS Code the skills as prompt files, which would now show twice. */
export function oldPromptFiles(folder: string): Entry[] {
  const files = SKILLS.map((text) => ownFile(join(folder, `${nameIn(text)}.prompt.md`), ""));
  return files.map((file) => ({ ...file, put: file.take }));
}

export function hooksFor(launcher: Launcher): Hook[] {
  const { hooks } = JSON.parse(hooksFile) as { hooks: Record<string, [{ hooks: [Hook] }]> };
  return Object.entries(hooks).map(([event, [group]]) => {
    const { command, timeout } = group.hooks[0];
    return { event, timeout, command: `${quote(launcher)} ${/hook [\w-]+/.exec(command)![0]} || true` };
  });
}

/** A command that `install` wrote, for this copy of LongRun or another. */
export function isOurHook(command: unknown): boolean {
  return typeof command === "string" && /longrun(\.js)?["']? hook [\w-]+( \|\| true)?$/.test(command);
}

function nameIn(text: string): string {
  return /^name: (\S+)/m.exec(text)![1]!;
}

function signed(text: string, launcher: Launcher): string {
  const where = `If the shell does not find \`longrun\`, write \`${quote(launcher)}\` in its place.\n\n`;
  return `${text}\n${/`longrun |^longrun /m.test(text) ? where : ""}<!-- ${OWN_MARK} -->\n`;
}
