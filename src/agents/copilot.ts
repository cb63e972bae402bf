import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { words } from "../core/words/index.js";
import type { Session } from "./adapter.js";
import { LINGER_MS, option, PATIENCE_MS, reasonOf, runCli, type StreamReader, ToolCalls } from "./cli-stream.js";
import { creditsOf, readUsage } from "./copilot-usage.js";
import type { ProviderError } from "./failure.js";
import { describeCall, Fields } from "./json-lines.js";
import { parseJson } from "./reply.js";

const HEADLESS = ["--output-format", "json", "--no-ask-user", "--no-auto-update"];
const WORKER = ["--autopilot", "--yolo"];
/** Denying the write tool would still let the shell write, so the shell is not offered. */
const READ_ONLY = ["--allow-all-tools", "--allow-all-paths", "--available-tools=view,grep,rg,glob"];
const LOWEST_CREDIT_CAP = 30;
const REFUSALS_IN_A_ROW = 3;
const LOOK_AT_CREDITS_EVERY_MS = 25;

export async function run(session: Session): Promise<void> {
  const { prompt, model, images = [], remaining, effort, env } = session.request;
  const id = remaining.credits === undefined ? undefined : randomUUID();
  const folder = mkdtempSync(join(tmpdir(), "longrun-usage-"));
  const usageFile = join(folder, "usage.json");
  const cap = remaining.credits === undefined ? undefined : Math.max(LOWEST_CREDIT_CAP, Math.floor(remaining.credits));
  const args = [
    ...HEADLESS,
    ...option("--usage-output-file", usageFile),
    ...(session.readOnly ? READ_ONLY : WORKER),
    ...option("--model", model),
    // `auto` refuses to start with one.
    ...option("--reasoning-effort", model === "auto" ? undefined : effort),
    ...option("--max-ai-credits", cap),
    ...option("--session-id", id),
    ...images.flatMap((image) => option("--attachment", image)),
  ];
  const stream = new CopilotStream(session);
  const spent = id && creditsOf(id, env);
  const meter = spent ? setInterval(() => stream.keepWithin(spent()), LOOK_AT_CREDITS_EVERY_MS) : undefined;
  try {
    await runCli(session, { args, input: prompt, folder }, stream);
    readUsage(usageFile, session);
  } finally {
    clearInterval(meter);
    rmSync(folder, { recursive: true, force: true });
  }
}

class CopilotStream implements StreamReader {
  concluded = false;
  private readonly calls: ToolCalls;
  /** It has given its answer, and has started no call since. */
  private hasAnswered = false;
  private refusals = 0;
  private lastCallFailure?: ProviderError;
  private keepWaiting?: () => void;

  constructor(private readonly session: Session) {
    this.calls = new ToolCalls(session);
  }

  /** Copilot's own cap cannot be set below 30 credits. An answer that is paid for already is kept. */
  keepWithin(credits: number): void {
    const { outcome, request } = this.session;
    if (credits === 0) return;
    outcome.spend.credits = credits;
    if (this.hasAnswered || credits < request.remaining.credits!) return;
    this.session.fail({ ...words("failure.out-of-credits"), codes: ["session_quota_exceeded"] });
  }

  read(event: Fields): void {
    const type = event.text("type") ?? "";
    const data = event.at("data");
    if (type.startsWith("tool.")) return this.readTool(type, data);
    // A subagent's words and failures are not the session's.
    if (event.text("agentId")) return;
    const { outcome } = this.session;
    switch (type) {
      case "assistant.message":
        this.refusals = 0;
        this.hasAnswered = data.list("toolRequests").every((call) => call.text("name") === "task_complete");
        outcome.error = this.lastCallFailure = undefined;
        outcome.model = data.text("model") ?? outcome.model;
        return this.say(data.text("content"));
      case "session.task_complete":
        return this.say(data.text("summary"));
      case "model.call_start":
        this.hasAnswered = false;
        return this.keepWaiting?.();
      case "model.call_failure":
        return this.readCallFailure(data);
      case "session.error":
        return this.readError(data);
      case "abort":
        // The result that follows claims exit code 0.
        if (!this.concluded) outcome.error ??= words("failure.interrupted", { agent: "Copilot" });
        return;
      case "session.autopilot_stopped":
        return this.conclude(data.text("reason") !== "error");
      case "result":
        return this.conclude(!event.number("exitCode"));
    }
  }

  private readTool(type: string, data: Fields): void {
    const id = data.text("toolCallId");
    if (type === "tool.execution_start")
      return this.calls.start(id, data.text("toolName") ?? "tool", describeCall(data.at("arguments")));
    if (type !== "tool.execution_complete") return;
    const hasFailed = data.flag("success") === false || data.number("shellExecution.exitCode");
    const detail = data.text("error.message") ?? data.text("result.content") ?? "";
    const denied = data.text("error.code") === "denied";
    const call = this.calls.end(id, hasFailed ? { detail, denied } : undefined);
    // With `--yolo` in force it never asks.
    if (denied && detail.includes("no interactive user response")) this.session.outcome.neededApproval ??= call;
  }

  /** Copilot retries a limit for minutes without a word, and has no switch against that. */
  private readCallFailure(data: Fields): void {
    if ((data.text("source") ?? "top_level") !== "top_level") return;
    const status = data.number("statusCode");
    const raw = data.text("errorMessage") ?? "The model call failed.";
    const message = `${status ?? ""} ${new Fields(parseJson(raw)).text("message") ?? raw}`.trim();
    const transport = data.text("failureKind") === "transport" ? "connection_error" : undefined;
    this.lastCallFailure = { message, codes: [data.text("errorCode"), status, transport] };
    this.session.report({ type: "error", message });
    if (status !== 429) return;
    this.session.outcome.error = this.lastCallFailure;
    if (++this.refusals >= REFUSALS_IN_A_ROW) this.session.fail(this.lastCallFailure);
    else this.keepWaiting = this.session.settle(PATIENCE_MS);
  }

  /** With the user's own provider, the error has lost the code that the failed call had. */
  private readError(data: Fields): void {
    const said = reasonOf("Copilot", data.text("message"));
    const [callCode, ...callOthers] = this.lastCallFailure?.codes ?? [];
    const codes = [data.text("errorCode"), callCode, data.text("errorType"), data.number("statusCode"), ...callOthers];
    this.session.outcome.error = { ...said, codes, offersAuto: data.flag("eligibleForAutoSwitch") };
    this.session.report({ type: "error", message: said.message });
  }

  private say(text: string | undefined): void {
    if (!text) return;
    this.session.outcome.reply = text;
    this.session.report({ type: "text", text });
  }

  private conclude(succeeded: boolean): void {
    this.concluded ||= succeeded;
    this.keepWaiting = this.session.settle(LINGER_MS);
  }
}
