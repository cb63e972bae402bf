import { askProgram } from "../../agents/ask-program.js";
import { isOlder } from "../../agents/probe.js";
import { LongRunError, messageOf } from "../../core/errors.js";
import { iso } from "../../core/time.js";
import type { Say } from "../../core/words/index.js";
import { sandboxProblem } from "../../engine/sandbox.js";
import { findProgram } from "../../system/programs.js";
import type { Finding, Probe } from "./probe.js";
import { DESKTOP_NOTIFIER, sendNotice } from "../../daemon/notice.js";
import { configFiles, optionsFrom, readConfig } from "../run/options.js";

const OLDEST_NODE = "20.11";
/** The first with `git merge-tree --write-tree`. */
const OLDEST_GIT = "2.38";

export const node: Probe = ({ say }) => [
  versioned("node", process.versions.node, OLDEST_NODE, "https://nodejs.org", say),
];

export const git: Probe = async ({ workspace: { env }, say }) => {
  const version = await versionOf(findProgram("git", env), env);
  if (version) return [versioned("git", version, OLDEST_GIT, "https://git-scm.com", say)];
  const fix = say("doctor.install-git");
  return [{ name: "git", state: "failed", detail: say("doctor.not-found"), fix }];
};

export const configuration: Probe = ({ workspace, say }) => {
  const files = configFiles(workspace);
  try {
    optionsFrom(readConfig(workspace), {}, workspace, workspace.root, Date.now());
    return [{ name: "configuration", state: "ok", detail: files.join(", ") || say("doctor.no-configuration") }];
  } catch (error) {
    const fix = say("doctor.correct-configuration", { files });
    const detail = error instanceof LongRunError ? say.text(error.words) : messageOf(error);
    return [{ name: "configuration", state: "failed", detail, fix }];
  }
};

export const sandbox: Probe = async ({ workspace, options, say }) => {
  const problem = await sandboxProblem(workspace);
  if (!problem)
    return [{ name: "sandbox", state: "ok", detail: say(options.sandbox ? "sandbox.on" : "sandbox.ready") }];
  const state = options.sandbox ? "failed" : "optional";
  return [{ name: "sandbox", state, detail: say.text(problem.cause), fix: say.text(problem.fix) }];
};

export const gh: Probe = async ({ workspace, say }) => {
  const env = { ...workspace.env, GH_NO_UPDATE_NOTIFIER: "1", GH_TELEMETRY: "false" };
  const command = findProgram(workspace.env.GH_BIN || "gh", env);
  const version = await versionOf(command, env);
  const lacking = (detail: string, fix: string): Finding[] => [
    { name: "gh", state: "optional", detail: say("doctor.only-for-pull-requests", { detail }), fix },
  ];
  if (!command || !version) return lacking(say("doctor.not-found"), say("doctor.install-gh"));
  // Unlike `auth status`, this needs no network. Only its exit code is read.
  const { exitCode } = await askProgram({ command, args: ["auth", "token"], env, onStdout: () => {} });
  if (exitCode !== 0)
    return lacking(
      say("doctor.agent", { version, loggedIn: false }),
      say("agents.sign-in", { command: "gh auth login" }),
    );
  return [{ name: "gh", state: "ok", detail: say("doctor.agent", { version, loggedIn: true }) }];
};

export const notifications: Probe = async ({ workspace, options, notifyTest, say }) => {
  const name = "notifications";
  const channels = [findProgram(DESKTOP_NOTIFIER, workspace.env) && DESKTOP_NOTIFIER, options.notify].flatMap(
    (one) => one || [],
  );
  if (channels.length === 0) {
    const fix = say("doctor.install-notifier", { program: DESKTOP_NOTIFIER });
    return [{ name, state: "optional", detail: say("doctor.no-notifier"), fix }];
  }
  if (!notifyTest) return [{ name, state: "ok", detail: say("doctor.notifiers", { channels }) }];
  const noRun = { runId: "", name: "doctor", state: "paused", reason: null, waitUntil: null } as const;
  const notice = { ...noRun, at: iso(Date.now()), workspace: workspace.root, message: say("doctor.test-notice") };
  const { sent, problems } = await sendNotice({ type: "test", ...notice }, workspace, options.notify);
  const fix = say("doctor.notifier-needs");
  return [
    ...sent.map((channel): Finding => ({ name, state: "ok", detail: say("doctor.test-sent", { channel }) })),
    ...problems.map((detail): Finding => ({ name, state: "failed", detail, fix })),
  ];
};

function versioned(name: string, version: string, oldest: string, source: string, say: Say): Finding {
  if (!isOlder(version, oldest)) return { name, state: "ok", detail: version };
  return {
    name,
    state: "failed",
    detail: say("doctor.too-old", { version }),
    fix: say("doctor.install-newer", { oldest, source }),
  };
}

async function versionOf(command: string | undefined, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  if (!command) return undefined;
  const { exitCode, output } = await askProgram({ command, args: ["--version"], env });
  return exitCode === 0 ? /\d+\.\d+(?:\.\d+)?/.exec(output)?.[0] : undefined;
}
