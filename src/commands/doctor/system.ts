import { askProgram } from "../../agents/ask-program.js";
import { messageOf } from "../../core/errors.js";
import { iso } from "../../core/time.js";
import { findProgram } from "../../system/programs.js";
import type { Finding, Probe } from "./probe.js";
import { DESKTOP_NOTIFIER, sendNotice } from "../../daemon/notice.js";
import { configFiles, optionsFrom, readConfig } from "../run/options.js";

const OLDEST_NODE = "20.11";
/** The first with `git merge-tree --write-tree`. */
const OLDEST_GIT = "2.38";

export const node: Probe = () => [versioned("node", process.versions.node, OLDEST_NODE, "https://nodejs.org")];

export const git: Probe = async ({ workspace: { env } }) => {
  const version = await versionOf(findProgram("git", env), env);
  if (version) return [versioned("git", version, OLDEST_GIT, "https://git-scm.com")];
  const fix = "Install it from https://git-scm.com, and put it on the PATH.";
  return [{ name: "git", state: "failed", detail: "not found, or it does not run", fix }];
};

export const configuration: Probe = ({ workspace }) => {
  const files = configFiles(workspace);
  try {
    optionsFrom(readConfig(workspace), {}, workspace, workspace.root, Date.now());
    return [{ name: "configuration", state: "ok", detail: files.join(", ") || "no longrun.config.json: the defaults" }];
  } catch (error) {
    const fix = `Correct or remove it in ${files.join(" or ")}.`;
    return [{ name: "configuration", state: "failed", detail: messageOf(error), fix }];
  }
};

export const gh: Probe = async ({ workspace }) => {
  const env = { ...workspace.env, GH_NO_UPDATE_NOTIFIER: "1", GH_TELEMETRY: "false" };
  const command = findProgram(workspace.env.GH_BIN || "gh", env);
  const version = await versionOf(command, env);
  const lacking = (detail: string, fix: string): Finding[] => [
    { name: "gh", state: "optional", detail: `${detail}; only pull requests need it`, fix },
  ];
  if (!command || !version) return lacking("not found", "Install it from https://cli.github.com, or set GH_BIN.");
  // Unlike `auth status`, this needs no network. Only its exit code is read.
  const { exitCode } = await askProgram({ command, args: ["auth", "token"], env, onStdout: () => {} });
  if (exitCode !== 0) return lacking(`${version}, not logged in`, "Sign in with `gh auth login`.");
  return [{ name: "gh", state: "ok", detail: `${version}, logged in` }];
};

export const notifications: Probe = async ({ workspace, options, notifyTest }) => {
  const name = "notifications";
  const channels = [findProgram(DESKTOP_NOTIFIER, workspace.env) && DESKTOP_NOTIFIER, options.notify].filter(Boolean);
  if (channels.length === 0) {
    const fix = `Install ${DESKTOP_NOTIFIER}, or set "notify" to a command in longrun.config.json.`;
    return [{ name, state: "optional", detail: "there is no way to send one", fix }];
  }
  if (!notifyTest) return [{ name, state: "ok", detail: `by ${channels.join(" and ")} (try it: --notify-test)` }];
  const noRun = { runId: "", name: "doctor", state: "paused", reason: null, waitUntil: null } as const;
  const notice = { ...noRun, at: iso(Date.now()), workspace: workspace.root, message: "Notifications work." };
  const { sent, problems } = await sendNotice({ type: "test", ...notice }, workspace, options.notify);
  const fix = 'A desktop notification needs a desktop session, and a "notify" command must exit 0 within 10s.';
  return [
    ...sent.map((channel): Finding => ({ name, state: "ok", detail: `a test was sent by ${channel}` })),
    ...problems.map((detail): Finding => ({ name, state: "failed", detail, fix })),
  ];
};

function versioned(name: string, version: string, oldest: string, source: string): Finding {
  if (version.localeCompare(oldest, "en", { numeric: true }) >= 0) return { name, state: "ok", detail: version };
  return { name, state: "failed", detail: `${version} is too old`, fix: `Install ${oldest} or later from ${source}.` };
}

async function versionOf(command: string | undefined, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  if (!command) return undefined;
  const { exitCode, output } = await askProgram({ command, args: ["--version"], env });
  return exitCode === 0 ? /\d+\.\d+(?:\.\d+)?/.exec(output)?.[0] : undefined;
}
