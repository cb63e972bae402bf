import type { HostSession } from "../../store/host-session.js";
import type { ToolCall } from "./tool-call.js";

export interface HookInput extends HostSession {
  /** Where the host reads an answer's fields: at the top, or inside `hookSpecificOutput`. */
  reads: { top: boolean; nested: boolean };
  eventName?: string;
  call: ToolCall;
}

type Payload = Record<string, unknown>;

const FAILED_IN_COPILOT = /exit code [1-9]\d*>\s*$/;

/** What a host writes to a hook, if it names a session. Copilot spells the names in camel case, the others with underscores. */
export function readInput(bytes: Buffer, env: NodeJS.ProcessEnv): HookInput | undefined {
  const payload = objectIn(new TextDecoder().decode(bytes));
  const id = textIn(payload.sessionId ?? payload.session_id);
  if (!id) return undefined;
  const cwd = textIn(payload.cwd) ?? process.cwd();
  const eventName = textIn(payload.hook_event_name ?? payload.hookEventName);
  // VS Code's form is also the one that Copilot sends to a plugin's hooks, so that form is answered in both ways.
  const top = "sessionId" in payload || "timestamp" in payload;
  const reads = { top, nested: !top || eventName !== undefined };
  const eventAt = new Date(payload.timestamp as string | number).getTime() || undefined;
  return { id, cwd, env, eventAt, reads, eventName, call: callIn(payload) };
}

function callIn(payload: Payload): ToolCall {
  const result = payload.toolResult ?? payload.tool_result ?? payload.tool_response ?? "";
  const fields = typeof result === "object" ? objectIn(result) : {};
  const output =
    textIn(result) ?? textIn(fields.textResultForLlm ?? fields.text_result_for_llm) ?? JSON.stringify(result);
  const hasFailed = fields.isError === true || FAILED_IN_COPILOT.test(output.slice(-100));
  return {
    tool: textIn(payload.toolName ?? payload.tool_name) ?? "",
    args: objectIn(payload.toolArgs ?? payload.tool_input),
    output,
    error: textIn(payload.error) ?? (hasFailed ? output : undefined),
  };
}

/** Older Copilots send a tool's arguments as JSON inside a string. */
function objectIn(value: unknown): Payload {
  try {
    const parsed: unknown = typeof value === "string" ? JSON.parse(value) : value;
    return typeof parsed === "object" && parsed !== null ? (parsed as Payload) : {};
  } catch {
    return {};
  }
}

function textIn(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}
