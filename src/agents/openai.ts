import OpenAI, { APIConnectionError, APIError } from "openai";
import { messageOf } from "../core/errors.js";
import { words } from "../core/words/index.js";
import type { Session } from "./adapter.js";
import { LONGEST_TIMER_MS } from "./cli-stream.js";
import type { ProviderError } from "./failure.js";
import { inlineImages } from "./images.js";
import { type OpenAiService, openAiService } from "./openai-service.js";

const CUT_OFF = new Set(["length", "content_filter"]);

interface Dispatcher {
  dispatch(options: object, handler: object): boolean;
}

/** Node's `fetch` gives up after five minutes of silence, and only its dispatcher can be told otherwise. */
const withoutTimeouts: Dispatcher = {
  dispatch(options, handler) {
    const nodes: Dispatcher = Reflect.get(globalThis, Symbol.for("undici.globalDispatcher.1"));
    return nodes.dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler);
  },
};

/** One question to an OpenAI-compatible service. It has no tools, and sees only the prompt and the images. */
export async function run(session: Session): Promise<void> {
  const { request, outcome } = session;
  const service = openAiService(request.env, request.providers);
  const { key, keyVariable } = service;
  if (!key) return session.fail({ ...words("failure.no-key", { variable: keyVariable }), codes: [401] });
  const failure = await ask(session, service).catch((error: unknown) => providerError(error, request.now()));
  if (!failure || session.signal.aborted) return;
  // A key from a file is in no variable, so nothing else would hide it.
  outcome.error = { ...failure, message: failure.message.replaceAll(key, `\${${keyVariable}}`) };
  session.log(`\n${outcome.error.message}\n`);
  session.report({ type: "error", message: outcome.error.message });
}

async function ask(
  session: Session,
  { baseUrl, key, defaultModel }: OpenAiService,
): Promise<ProviderError | undefined> {
  const { request, outcome } = session;
  const images = inlineImages(request).map(({ mimeType, data }) => ({
    type: "image_url" as const,
    image_url: { url: `data:${mimeType};base64,${data}` },
  }));
  const content = images.length > 0 ? [{ type: "text" as const, text: request.prompt }, ...images] : request.prompt;
  const client = new OpenAI({
    apiKey: key,
    baseURL: baseUrl ?? null,
    organization: null,
    project: null,
    maxRetries: 0,
    // The session has time limits of its own.
    timeout: LONGEST_TIMER_MS,
    fetchOptions: { dispatcher: withoutTimeouts as never },
    // With OPENAI_LOG set, it would write to standard output, among JSON or MCP messages.
    logLevel: "off",
  });
  const stream = await client.chat.completions.create(
    {
      model: request.model ?? defaultModel ?? "",
      messages: [{ role: "user", content }],
      stream: true,
      stream_options: { include_usage: true },
    },
    { signal: session.signal },
  );
  let ending: string | undefined;
  for await (const chunk of stream) {
    const choice = chunk.choices?.[0];
    const text = choice?.delta?.content ?? "";
    session.log(text);
    if (outcome.reply.length < session.maxReplyBytes) outcome.reply += text;
    outcome.model = chunk.model || outcome.model;
    outcome.spend.tokens = chunk.usage?.total_tokens ?? outcome.spend.tokens;
    ending = choice?.finish_reason || ending;
  }
  if (!ending) return { ...words("failure.stream-ended"), codes: ["connection_error"] };
  session.report({ type: "text", text: outcome.reply });
  return CUT_OFF.has(ending) ? words("failure.cut-off", { reason: ending }) : undefined;
}

function providerError(error: unknown, now: number): ProviderError {
  const message = messageOf(error);
  if (!(error instanceof APIError) || error instanceof APIConnectionError)
    return { message, codes: ["connection_error"] };
  const retryAfter: string = error.headers?.get("retry-after") ?? "";
  const retryAfterMs = Number(error.headers?.get("retry-after-ms"));
  const stated = /^[\d.]+$/.test(retryAfter) ? now + Number(retryAfter) * 1000 : Date.parse(retryAfter);
  const resetAt = retryAfterMs > 0 ? now + retryAfterMs : stated;
  return { message, codes: [error.code, error.type, error.status], resetAt: resetAt || undefined };
}
