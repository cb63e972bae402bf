import type { AgentFailure, Ending, Spend } from "../core/session.js";
import { boundedText, type CappedLog, openCappedLog } from "../system/capped-log.js";
import { alarm, runProcess } from "../system/process.js";
import { redactor } from "../system/secrets.js";
import type { Adapter, Exit, Launch, Session, SessionRequest } from "./adapter.js";
import type { ProviderError } from "./failure.js";
import { AGENTS, type AgentKind } from "./kinds.js";
import { howToInstall, parseAgent, programOf } from "./spec.js";

export type { SessionRequest };

export interface SessionResult {
  ending: Ending;
  reply: string;
  spend: Spend;
  /** The model that the agent said it used. */
  model?: string;
}

const ADAPTERS: Partial<Record<AgentKind, () => Promise<{ run: Adapter }>>> = {
  cmd: () => import("./cmd.js"),
};

const MEGABYTE = 1024 * 1024;
const COMPLAINT_LINES = 12;
const MESSAGE_CHARS = 2000;
const DETAIL_CHARS = 500;

type Interruption = "stopped" | "timed-out" | "idle";

/** Runs one fresh session of an agent. An agent's failure is an ending, never a throw. */
export async function runSession(request: SessionRequest): Promise<SessionResult> {
  const { kind, model, command } = parseAgent(request.agent);
  const redact = redactor(request.env);
  const log = openCappedLog(request.logFile, request.env);
  const watch = new Watch(request);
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
      const clip = (text: string, chars: number) => redact(text).slice(0, chars);
      if (activity.type === "text") request.onActivity({ ...activity, text: clip(activity.text, MESSAGE_CHARS) });
      else if (activity.type === "error")
        request.onActivity({ ...activity, message: clip(activity.message, MESSAGE_CHARS) });
      else request.onActivity({ ...activity, detail: clip(activity.detail, DETAIL_CHARS) });
    },
    settle: (graceMs) => watch.settle(graceMs),
  };
  try {
    if (AGENTS[kind].program && !session.program)
      session.outcome.error = { message: `The agent ${kind} is not installed.` };
    else await (await ADAPTERS[kind]?.())?.run(session);
  } finally {
    watch.close();
    log.close();
  }
  const { error, reply, ...figures } = session.outcome;
  const result = { ...figures, reply: redact(reply) };
  if (watch.interruption) return { ...result, ending: { kind: watch.interruption } };
  if (!error) return { ...result, ending: { kind: "finished" } };
  const failure = await failureOf({ ...error, message: redact(error.message).slice(0, MESSAGE_CHARS) }, kind, request);
  return { ...result, ending: { kind: "failed", failure } };
}

/** Decides when a session has to end: on a stop, a time limit, or a process that stays after its result. */
class Watch {
  interruption?: Interruption;
  private readonly controller = new AbortController();
  readonly signal = this.controller.signal;
  private readonly cancels: (() => void)[] = [];
  private heardAt = performance.now();
  private settled = false;

  constructor({ signal, timeoutMs, idleMs }: SessionRequest) {
    const began = performance.now();
    const stop = () => this.end("stopped");
    signal?.addEventListener("abort", stop);
    if (signal?.aborted) stop();
    this.cancels.push(() => signal?.removeEventListener("abort", stop));
    this.endAt(() => began + timeoutMs, "timed-out");
    this.endAt(() => this.heardAt + idleMs, "idle");
  }

  heard(): void {
    this.heardAt = performance.now();
  }

  settle(graceMs: number): void {
    if (this.settled || this.signal.aborted) return;
    this.settled = true;
    const due = performance.now() + graceMs;
    this.endAt(() => due, "stopped");
  }

  close(): void {
    for (const cancel of this.cancels) cancel();
  }

  private endAt(due: () => number, why: Interruption): void {
    this.cancels.push(
      alarm(
        () => due() - performance.now(),
        () => this.end(why),
      ),
    );
  }

  private end(why: Interruption): void {
    if (!this.settled) this.interruption ??= why;
    this.controller.abort();
  }
}

async function runAgentProcess(launch: Launch, request: SessionRequest, log: CappedLog, watch: Watch): Promise<Exit> {
  const stderr = boundedText(4 * MESSAGE_CHARS, request.env);
  const result = await runProcess({
    ...launch,
    cwd: request.cwd,
    env: { ...request.env, ...launch.env },
    owner: request.owner,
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
  if (result.ending === "not-found") return { ...result, complaint: `${launch.command} could not be started.` };
  const how = result.exitCode === null ? "was killed" : `exited with code ${result.exitCode}`;
  return { ...result, complaint: lastLines || `The agent ${how} and gave no reason.` };
}

async function failureOf(error: ProviderError, kind: AgentKind, request: SessionRequest): Promise<AgentFailure> {
  const { classify } = await import("./failure.js");
  const failure = classify(error, request.now());
  if (failure.class === "missing") return { ...failure, fix: howToInstall(kind, request.env) };
  if (failure.class !== "auth") return failure;
  // A command that wraps a known CLI fails in that CLI's words.
  const { command = "" } = parseAgent(request.agent);
  const wrapped = (["copilot", "codex", "claude"] as const).find((name) => command.includes(name));
  return { ...failure, fix: AGENTS[wrapped ?? kind].login };
}
