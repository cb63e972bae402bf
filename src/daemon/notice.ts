import { messageOf } from "../core/errors.js";
import type { RunState } from "../core/state.js";
import type { Workspace } from "../store/workspace.js";
import { runProcess } from "../system/process.js";
import { findProgram } from "../system/programs.js";
import { plainLine } from "../views/plain.js";

/** What `--notify` gets on standard input. */
export interface Notice extends Pick<RunState, "runId" | "name" | "state" | "reason"> {
  type: "run.completed" | "run.blocked" | "run.paused" | "run.waiting" | "test";
  at: string;
  workspace: string;
  waitUntil: string | null;
  message: string;
}

interface Channel {
  name: string;
  command: string;
  args: string[];
}

export const DESKTOP_NOTIFIER = process.platform === "darwin" ? "osascript" : "notify-send";
const PATIENCE_MS = 10_000;
const APPLE_SCRIPT = ["on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run"];

/** Sends `shown` to the desktop, and the notice to the user's command. It never throws, and never waits for long. */
export async function sendNotice(
  notice: Notice,
  { root, env }: Workspace,
  command?: string,
  shown = notice.message,
): Promise<{ sent: string[]; problems: string[] }> {
  const channels = [
    ...desktop(notice.name, shown, env),
    ...(command ? [{ name: "--notify", command: "/bin/sh", args: ["-c", command] }] : []),
  ];
  const [sent, problems]: [string[], string[]] = [[], []];
  const call = { cwd: root, env, input: `${JSON.stringify(notice)}\n`, owner: "notice", timeoutMs: PATIENCE_MS };
  const send = async ({ name, ...program }: Channel): Promise<void> => {
    try {
      const { ending, exitCode } = await runProcess({ ...program, ...call });
      if (exitCode === 0) sent.push(name);
      else problems.push(`${name}: ${ending === "exited" ? `exit ${exitCode}` : ending}`);
    } catch (error) {
      problems.push(`${name}: ${messageOf(error)}`);
    }
  };
  await Promise.all(channels.map(send));
  return { sent, problems };
}

function desktop(name: string, message: string, env: NodeJS.ProcessEnv): Channel[] {
  const [title, body] = [`LongRun: ${plainLine(name, 60)}`, plainLine(message, 300)];
  // Linux desktops read the body as markup.
  const escaped = body.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll("\\", "\\\\");
  const isMac = DESKTOP_NOTIFIER === "osascript";
  const command = findProgram(DESKTOP_NOTIFIER, env);
  const args = isMac ? [...APPLE_SCRIPT.flatMap((line) => ["-e", line]), title, body] : ["--", title, escaped];
  return command ? [{ name: DESKTOP_NOTIFIER, command, args }] : [];
}
