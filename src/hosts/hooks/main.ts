import { readFileSync, writeFileSync } from "node:fs";
import { LongRunError, messageOf } from "../../core/errors.js";
import * as hosted from "./hosted-session.js";
import { type HookInput, readInput } from "./input.js";

type Answer = object | undefined;

// Copilot reads an answer's fields at the top, Claude Code and Codex inside `hookSpecificOutput`.
// Codex refuses fields that it does not know, so each gets its own form.
const EVENTS: Record<string, (input: HookInput) => Promise<Answer>> = {
  async "session-start"(input) {
    return withContext(input, "SessionStart", await hosted.sessionContext(input));
  },
  async "pre-compact"(input) {
    await hosted.noteCompaction(input);
    return undefined;
  },
  async "pre-tool"(input) {
    const reason = await hosted.objectionTo(input, input.call);
    if (!reason) return undefined;
    const denial = { permissionDecision: "deny", permissionDecisionReason: reason };
    return input.isCopilotForm ? denial : { hookSpecificOutput: { hookEventName: "PreToolUse", ...denial } };
  },
  async "post-tool"(input) {
    return withContext(input, input.eventName ?? "PostToolUse", await hosted.afterCall(input, input.call));
  },
  async stop(input) {
    const reason = await hosted.sendBack(input);
    return reason ? { decision: "block", reason } : undefined;
  },
};

/** `longrun hook EVENT`. It always exits 0: hosts take any other code for a refusal of the agent's call. */
export async function hook(event = ""): Promise<void> {
  try {
    const handle = Object.hasOwn(EVENTS, event) ? EVENTS[event] : undefined;
    if (!handle) {
      const known = Object.keys(EVENTS).join(", ");
      throw new LongRunError("bad-input", `${JSON.stringify(event)} is no hook event. Name one of: ${known}`);
    }
    const answer = await handle(readInput(readFileSync(0), process.env));
    // Not through `process.stdout`, which takes milliseconds to set up.
    if (answer) writeFileSync(1, `${JSON.stringify(answer)}\n`);
  } catch (error) {
    process.stderr.on("error", () => {}).write(`longrun hook: ${messageOf(error)}\n`);
  }
}

function withContext(input: HookInput, hookEventName: string, additionalContext: string | undefined): Answer {
  if (!additionalContext) return undefined;
  return input.isCopilotForm ? { additionalContext } : { hookSpecificOutput: { hookEventName, additionalContext } };
}
