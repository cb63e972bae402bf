import type { Session } from "./adapter.js";
import {
  LINGER_MS,
  LONGEST_TIMER_MS,
  option,
  PATIENCE_MS,
  runCli,
  type StreamReader,
  ToolCalls,
} from "./cli-stream.js";
import { inlineImages } from "./images.js";
import { describeCall, type Fields, sumOf } from "./json-lines.js";

const HEADLESS = ["-p", "--output-format", "stream-json", "--verbose"];
const WORKER = ["--dangerously-skip-permissions"];
/** Claude Code refuses that flag to root, so there the tools are allowed by name. */
const WORKER_AS_ROOT = [
  "--permission-mode=acceptEdits",
  "--allowedTools=Bash,Read,Edit,Write,NotebookEdit,Glob,Grep,WebFetch,WebSearch,Skill",
];
const READ_ONLY = [
  "--permission-mode=dontAsk",
  "--tools=Read,Grep,Glob",
  "--allowedTools=Read,Grep,Glob",
  "--strict-mcp-config",
];
/** About eight seconds. The default of ten hides a failed login for three minutes. */
const RETRIES = "4";
const TOKEN_FIELDS = ["inputTokens", "outputTokens", "cacheReadInputTokens", "cacheCreationInputTokens"];

export async function run(session: Session): Promise<void> {
  const { prompt, model, remaining, env, effort, timeoutMs } = session.request;
  const images = inlineImages(session.request).map(({ mimeType, data }) => ({
    type: "image",
    source: { type: "base64", media_type: mimeType, data },
  }));
  const message = { role: "user", content: [...images, { type: "text", text: prompt }] };
  const args = [
    ...HEADLESS,
    ...(session.readOnly ? READ_ONLY : process.getuid?.() === 0 ? WORKER_AS_ROOT : WORKER),
    ...option("--input-format", images.length > 0 ? "stream-json" : undefined),
    ...option("--model", model),
    ...option("--effort", effort),
    ...option("--max-budget-usd", remaining.costUsd),
  ];
  const launch = {
    args,
    input: images.length > 0 ? `${JSON.stringify({ type: "user", message })}\n` : prompt,
    env: {
      CLAUDE_CODE_MAX_RETRIES: env.CLAUDE_CODE_MAX_RETRIES ?? RETRIES,
      // After ten minutes it would drop its background work and report success. Our own time limit comes first.
      CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS: String(Math.min(2 * timeoutMs, LONGEST_TIMER_MS)),
    },
    // On SIGINT, and only then, it still says what the session cost.
    interruptFirst: true,
  };
  await runCli(session, launch, new ClaudeStream(session));
}

class ClaudeStream implements StreamReader {
  concluded = false;
  private readonly calls: ToolCalls;
  private hasBackgroundWork = false;
  private errorCode?: string;
  private rejection?: Fields;
  private keepWaiting?: () => void;

  constructor(private readonly session: Session) {
    this.calls = new ToolCalls(session);
  }

  read(event: Fields): void {
    switch (event.text("type")) {
      case "assistant":
        return this.readMessage(event);
      case "user":
        return this.readToolResults(event);
      case "system":
        return this.readSystem(event);
      case "result":
        return this.readResult(event);
      case "rate_limit_event":
        this.rejection = event.text("rate_limit_info.status") === "rejected" ? event.at("rate_limit_info") : undefined;
    }
  }

  private readMessage(event: Fields): void {
    const { session } = this;
    this.errorCode = event.text("error");
    if (this.errorCode) return;
    if (!event.text("parent_tool_use_id")) session.outcome.model = event.text("message.model") ?? session.outcome.model;
    for (const block of event.list("message.content")) {
      const [name, text] = [block.text("name"), block.text("text")];
      if (text) session.report({ type: "text", text });
      if (name) this.calls.start(block.text("id"), name, describeCall(block.at("input")));
    }
  }

  private readToolResults(event: Fields): void {
    for (const block of event.list("message.content")) {
      const id = block.text("tool_use_id");
      const meta = event.list("tool_result_meta").find((each) => each.text("id") === id);
      const denied = meta?.text("permission_decision.decision") === "reject";
      const detail = block.text("content") ?? block.text("content.0.text") ?? "";
      this.calls.end(id, block.flag("is_error") ? { detail, denied } : undefined);
    }
  }

  private readSystem(event: Fields): void {
    switch (event.text("subtype")) {
      case "api_retry":
        return this.readRetry(event);
      case "background_tasks_changed":
        this.hasBackgroundWork = event.list("tasks").length > 0;
        return;
      case "init":
        // Background work that ends begins another turn, so the result before it was not the last.
        this.concluded = false;
        return this.keepWaiting?.();
    }
  }

  private readRetry(event: Fields): void {
    const { session } = this;
    const codes = [event.text("error"), event.number("error_status")];
    const message = `API Error: ${codes.filter(Boolean).join(" ")}`;
    session.report({ type: "error", message });
    const delayMs = event.number("retry_delay_ms") ?? 0;
    if (delayMs > PATIENCE_MS)
      session.fail({ message, codes: [...codes, "connection_error"], resetAt: session.request.now() + delayMs });
  }

  /** A failed request still has the subtype "success". */
  private readResult(event: Fields): void {
    const { session } = this;
    const { outcome } = session;
    outcome.spend.costUsd = event.number("total_cost_usd") ?? null;
    outcome.spend.tokens =
      sumOf(event.list("modelUsage"), ...TOKEN_FIELDS) ?? sumOf([event], "usage.input_tokens", "usage.output_tokens");
    this.concluded = true;
    if (!this.hasBackgroundWork || event.flag("is_error")) this.keepWaiting = session.settle(LINGER_MS);
    if (!event.flag("is_error")) {
      outcome.error = undefined;
      outcome.reply = event.text("result") ?? "";
      return;
    }
    const message = event.text("result") || event.text("errors.0") || `Claude Code failed: ${event.text("subtype")}`;
    const status = event.number("api_error_status");
    const rejection = status === 429 || this.errorCode === "rate_limit" ? this.rejection : undefined;
    const resetsAt = rejection?.number("resetsAt");
    const codes = [
      event.text("subtype"),
      rejection?.text("rateLimitType"),
      event.text("api_error"),
      this.errorCode,
      status,
    ];
    outcome.error = { message, codes, resetAt: resetsAt && resetsAt * 1000 };
    session.report({ type: "error", message });
  }
}
