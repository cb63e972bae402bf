import type { Command } from "commander";
import { command, type Reply, replying, terminalSpeaker, untilInterrupted, warn } from "./command.js";
import { settingsOf, withSettings } from "./run-options.js";

interface PromptFlags {
  file?: string;
  fromPlan?: string;
  open: boolean;
  json?: boolean;
}

export function addPromptCommand(program: Command): void {
  const prompt = command(program, "prompt [idea...]", "turn a rough idea into a mission file; it starts no run")
    .option("-f, --file <file>", "the idea from a file; - is standard input")
    .option("--from-plan <file>", "take the plan from this JSON, and ask no planner; - is standard input")
    .option("--no-open", "do not open the file");
  withSettings(prompt, "Planning:", {
    "--planner <spec>": "who plans (default: the worker's agent)",
    "--agent <spec>": "the worker; repeat it for fallbacks (default: copilot, codex or claude)",
    "--model <id>": "the worker's model, or a family such as sonnet",
    "--check <cmd>": "a run-wide check that the mission must have; repeatable",
    "--deliverable <path>": "a file that the mission must end in; repeatable",
    "--profile <name>": "coding, research or office (default: the planner chooses)",
    "--language <code>": "en or zh (default: the idea's)",
    "--max-retries <n>": "how often an unusable plan is asked for again (3)",
  }).action(replying(promptCommand));
}

async function promptCommand(words: string[], flags: PromptFlags, self: Command): Promise<Reply> {
  const say = terminalSpeaker();
  const { missionFrom } = await import("./start.js");
  const idea = await missionFrom(words, flags.file);
  const plan = flags.fromPlan === undefined ? undefined : await missionFrom([], flags.fromPlan);
  const { writeMission } = await import("../commands/run/prompt.js");
  if (process.stderr.isTTY && idea.trim() !== "" && plan === undefined) warn(say("prompt.planning"));
  const where = { cwd: process.cwd(), env: process.env };
  const written = await writeMission({ ...where, idea, plan, settings: settingsOf(self), signal: untilInterrupted() });
  const { text, file, noteFile, command: toRun } = written;
  if (flags.open && !flags.json && process.stdout.isTTY && hasDesktop(process.env)) {
    // The file is there and has been printed, whether or not anything can show it.
    await import("open").then(async (app) => (await app.default(file)).on("error", () => {})).catch(() => {});
  }
  return {
    json: written,
    lines: [text, say("prompt.written", { file, noteFile }), toRun],
  };
}

function hasDesktop(env: NodeJS.ProcessEnv): boolean {
  if (env.DISPLAY || env.WAYLAND_DISPLAY || env.WSL_DISTRO_NAME) return true;
  return process.platform === "darwin" && !env.SSH_CONNECTION;
}
