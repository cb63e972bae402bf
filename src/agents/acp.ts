import { PassThrough } from "node:stream";
import * as acp from "@agentclientprotocol/sdk";
import { messageOf } from "../core/errors.js";
import { words } from "../core/words/index.js";
import type { Session } from "./adapter.js";
import { LINGER_MS } from "./cli-stream.js";
import { shellError } from "./cmd.js";
import { inlineImages } from "./images.js";
import { describeCall, Fields, jsonLines, sumOf } from "./json-lines.js";

const READING_TOOLS = new Set(["read", "search", "think", "fetch"]);
const AUTH_REQUIRED = -32000;
/** Some agents pass on the provider's error as if the model had said it. Prose about an error opens differently. */
const ERROR_AS_REPLY =
  /^(?:(?:API |Internal )?Error:|[45]\d\d [A-Z]|(?:Sorry, y|Y)ou['’]ve (?:hit|reached) |Not logged in)/;

/** Any agent that speaks the Agent Client Protocol on its standard input and output. */
export async function run(session: Session): Promise<void> {
  const input = new PassThrough();
  const received = new PassThrough({ objectMode: true });
  const stream: acp.Stream = {
    writable: new WritableStream({ write: (message) => void input.write(`${JSON.stringify(message)}\n`) }),
    readable: new ReadableStream({
      start: (queue) => void received.on("data", (message) => queue.enqueue(message)).on("end", () => queue.close()),
      cancel: () => void received.destroy(),
    }),
  };
  const turn = new Turn(session);
  const onStdout = jsonLines(2 * session.maxReplyBytes, (message) => {
    // Updates are read here, so that the last of them is in hand before the turn's end is.
    if (message.text("method") === "session/update") turn.read(message.at("params.update"));
    else received.write(message.value);
  });
  const exited = session.run({ command: "/bin/sh", args: ["-c", session.program], input, onStdout });
  const talked = acp
    .client({ name: "longrun" })
    .onRequest(acp.methods.client.session.requestPermission, ({ params }) => turn.decide(params))
    .connectWith(stream, (agent) => converse(agent, session))
    .catch((error: unknown) => (error instanceof acp.RequestError ? error : undefined))
    .finally(() => {
      input.end();
      session.settle(LINGER_MS);
    });
  const [exit, answer] = await Promise.all([exited.finally(() => received.end()), talked]);
  if (answer instanceof acp.RequestError) {
    const message = `${messageOf(answer)} ${describeCall(new Fields(answer.data))}`.trim();
    session.outcome.error = { message, codes: answer.code === AUTH_REQUIRED && /auth/i.test(message) ? [401] : [] };
  } else if (answer) turn.end(new Fields(answer));
  else session.outcome.error = shellError(exit);
}

async function converse(agent: acp.ClientContext, { request, fail }: Session): Promise<acp.PromptResponse | void> {
  const { initialize, session } = acp.methods.agent;
  const { agentCapabilities } = await agent.request(initialize, { protocolVersion: acp.PROTOCOL_VERSION });
  if (request.images?.length && !agentCapabilities?.promptCapabilities?.image)
    return fail(words("failure.blind", { agent: "acp" }));
  const { sessionId } = await agent.request(session.new, { cwd: request.cwd, mcpServers: [] });
  const images = inlineImages(request).map((image) => ({ type: "image" as const, ...image }));
  return agent.request(session.prompt, { sessionId, prompt: [{ type: "text", text: request.prompt }, ...images] });
}

class Turn {
  private calledTools = false;
  /** What the agent has said since its last tool call. */
  private said = "";
  /** Later messages about a tool call need name only its id. */
  private readonly kinds = new Map<string | undefined, string>();

  constructor(private readonly session: Session) {}

  read(update: Fields): void {
    const type = update.text("sessionUpdate");
    const [id, kind] = [update.text("toolCallId"), update.text("kind")];
    if (kind) this.kinds.set(id, kind);
    const name = this.kinds.get(id) ?? "tool";
    if (type === "agent_message_chunk" && this.said.length < this.session.maxReplyBytes) {
      this.said += update.text("content.text") ?? "";
    } else if (type === "tool_call") {
      this.calledTools = true;
      this.flush();
      this.session.report({
        type: "tool",
        name,
        detail: describeCall(update.at("rawInput")) || (update.text("title") ?? ""),
      });
    } else if (type === "tool_call_update" && update.text("status") === "failed") {
      const detail = update.text("content.0.content.text") ?? describeCall(update.at("rawOutput"));
      this.session.report({ type: "tool-error", name, detail, denied: false });
    } else if (type === "usage_update" && update.text("cost.currency") === "USD") {
      this.session.outcome.spend.costUsd = update.number("cost.amount") ?? null;
    }
  }

  decide({ toolCall, options }: acp.RequestPermissionRequest): acp.RequestPermissionResponse {
    const name = toolCall.kind ?? this.kinds.get(toolCall.toolCallId) ?? "other";
    const allowed = !this.session.readOnly || READING_TOOLS.has(name);
    if (!allowed) this.session.report({ type: "tool-error", name, detail: toolCall.title ?? "", denied: true });
    // Never "always": the agent may store that answer in the user's settings.
    const choice = options.find(({ kind }) => kind === (allowed ? "allow_once" : "reject_once"));
    return { outcome: choice ? { outcome: "selected", optionId: choice.optionId } : { outcome: "cancelled" } };
  }

  end(answer: Fields): void {
    const { outcome } = this.session;
    const said = this.said.trim();
    const stopReason = answer.text("stopReason");
    outcome.spend.tokens = sumOf([answer], "usage.totalTokens");
    if (!this.calledTools && ERROR_AS_REPLY.test(said)) outcome.error = { message: said };
    else if (stopReason !== "end_turn") outcome.error = words("failure.ended-early", { reason: stopReason });
    this.flush();
  }

  private flush(): void {
    if (!this.said) return;
    this.session.outcome.reply = this.said;
    this.session.report({ type: "text", text: this.said });
    this.said = "";
  }
}
