import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { WorkerEnding } from "../core/session-ended.js";
import { withFix } from "../core/failure-fix.js";
import type { AgentFailure, Spend } from "../core/session.js";
import { words } from "../core/words/index.js";
import { boundedText, type CappedLog, openCappedLog } from "../system/capped-log.js";
import { runProcess } from "../system/process.js";
import { alsoWriting } from "../system/sandbox/sandbox.js";
import { redactor } from "../system/secrets.js";
import type { Adapter, Exit, Launch, Session, SessionRequest } from "./adapter.js";
import type { ProviderError } from "./failure.js";
import { withoutHostSession } from "./host-variables.js";
import { AGENTS, type AgentKind } from "./kinds.js";
import { howToInstall, parseAgent, programOf } from "./spec.js";
import { Watch } from "./watch.js";

export type { SessionRequest };

export interface SessionResult extends WorkerEnding {
  reply: string;
  spend: Spend;
  /** The model that the agent said it used. */
  model?: string;
}

const ADAPTERS: Record<AgentKind, () => Promise<{ run: Adapter }>> = {
  copilot: () => import("./copilot.js"),
  codex: () => import("./codex.js"),
  claude: () => import("./claude.js"),
  dsh: () => import("./dsh.js"),
  acp: () => import("./acp.js"),
  openai: () => import("./openai.js"),
  cmd: () => import("./cmd.js"),
};

const MEGABYTE = 1024 * 1024;
const COMPLAINT_LINES = 20;
const MESSAGE_CHARS = 2000;
const DETAIL_CHARS = 500;
const OUT_OF_TIME: AgentFailure = {
  class: "budget",
  ...words("failure.out-of-time"),
  resumeWith: ["--max-time", "MORE"],
};

/** Runs one fresh session of an agent. An agent's failure is an ending, never a throw. */
export async function runSession(request: SessionRequest): Promise<SessionResult> {
  const { kind, model, command } = parseAgent(request.agent);
  const redact = redactor(request.env);
  const log = openCappedLog(request.logFile, request.env);
  const watch = new Watch(request);
  let verdict: ProviderError | undefined;
  let calledTools = false;
  const session: Session = {
    request: { ...request, model: request.model ?? model },
    program: command ?? programOf(kind, request.env) ?? "",
    readOnly: request.role !== "worker",
    maxReplyBytes: (request.role === "worker" ? 1 : 8) * MEGABYTE,
    signal: watch.signal,
    outcome: { reply: "", spend: { credits: null, costUsd: null, tokens: null } },
    run: (launch) => runAgentProcess(launch, request, log, watch),
    log(text) {
      watch.heard();
      log.stdout(Buffer.from(text));
    },
    report(activity) {
      calledTools ||= activity.type === "tool";
      const clip = (text: string, chars: number) => redact(text).slice(0, chars);
      if (activity.type === "text") request.onActivity({ ...activity, text: clip(activity.text, MESSAGE_CHARS) });
      else if (activity.type === "error")
        request.onActivity({ ...activity, message: clip(activity.message, MESSAGE_CHARS) });
      else request.onActivity({ ...activity, detail: clip(activity.detail, DETAIL_CHARS) });
    },
    settle: (graceMs) => watch.settle(graceMs),
    fail(error) {
      verdict ??= error;
      watch.settle(0);
    },
  };
  try {
    const lostImage = request.images?.find((image) => !existsSync(resolve(request.cwd, image)));
    if (AGENTS[kind].program && !session.program)
      session.fail({ ...words("failure.not-installed", { agent: kind }), codes: ["not_installed"] });
    else if (lostImage) session.fail(words("failure.no-image", { path: lostImage }));
    else if (request.images?.length && !AGENTS[kind].takesImages) session.fail(words("failure.blind", { agent: kind }));
    else await (await ADAPTERS[kind]()).run(session);
  } finally {
    watch.close();
    log.close();
  }
  const { error, reply, neededApproval, ...figures } = { ...session.outcome, ...(verdict && { error: verdict }) };
  const result = { ...figures, reply: redact(reply) };
  const clipped = (message: string) => redact(message).slice(0, MESSAGE_CHARS);
  if (watch.interruption === "out-of-time") return { ...result, ending: { kind: "failed", failure: OUT_OF_TIME } };
  if (watch.interruption) return { ...result, ending: { kind: watch.interruption } };
  if (error) {
    const message = clipped(error.message);
    // The fields of a line would still hold what was hidden or cut.
    const line = message === error.message ? error.line : undefined;
    const failure = await failureOf({ ...error, message, line }, kind, request);
    const ifUnchanged = failure.class === "unknown" && !calledTools ? failure : undefined;
    return { ...result, ending: { kind: "failed", failure }, ifUnchanged };
  }
  // A command of the user's own may well be silent.
  const isSilent = kind !== "cmd" && !calledTools && reply.trim() === "";
  const silence = isSilent ? ({ class: "unknown", ...words("failure.silent") } as const) : undefined;
  return {
    ...result,
    ending: { kind: "finished" },
    ifUnchanged: neededApproval ? unapproved(clipped(neededApproval)) : silence,
  };
}

function unapproved(call: string): AgentFailure {
  const fix = withFix(words("agents.lift-approval-policy"));
  return { class: "account-refused", ...words("failure.needs-approval", { call }), ...fix };
}

async function runAgentProcess(launch: Launch, request: SessionRequest, log: CappedLog, watch: Watch): Promise<Exit> {
  const stderr = boundedText(4 * MESSAGE_CHARS, request.env);
  const result = await runProcess({
    ...launch,
    cwd: request.cwd,
    env: { ...withoutHostSession(request.env), ...launch.env },
    owner: request.owner,
    sandbox: launch.folder ? alsoWriting(request.sandbox, launch.folder) : request.sandbox,
    signal: watch.signal,
    onStdout(chunk) {
      watch.heard();
      log.stdout(chunk);
      launch.onStdout?.(chunk);
    },
    onStderr(chunk) {
      watch.heard();
      log.stderr(chunk);
      stderr.write(chunk);
    },
  });
  // Clearing up after an agent takes time too, which must not turn its exit into a time-out.
  if (result.ending === "exited") watch.interruption = undefined;
  const lastLines = stderr.text().trim().split("\n").slice(-COMPLAINT_LINES).join("\n").slice(-MESSAGE_CHARS);
  if (result.ending === "not-found")
    return { ...result, complaint: words("failure.not-started", { command: launch.command }) };
  return {
    ...result,
    complaint: lastLines ? { message: lastLines } : words("failure.exited", { exitCode: result.exitCode }),
  };
}

async function failureOf(error: ProviderError, kind: AgentKind, request: SessionRequest): Promise<AgentFailure> {
  const { classify } = await import("./failure.js");
  const failure = classify(error, request.now());
  if (failure.class === "missing") return { ...failure, ...withFix(howToInstall(kind, request.env)) };
  if (failure.class !== "auth") return failure;
  // A command that wraps a known CLI fails in that CLI's words.
  const { command } = parseAgent(request.agent);
  const wrapped = Object.entries(AGENTS).find(
    ([name, { signedOut }]) => command && signedOut && (command.includes(name) || signedOut.test(error.message)),
  );
  return { ...failure, ...withFix((wrapped?.[1] ?? AGENTS[kind]).login) };
}
