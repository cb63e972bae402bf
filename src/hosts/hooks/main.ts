import { readFileSync, writeFileSync } from "node:fs";
import { messageOf } from "../../core/errors.js";
import { english } from "../../core/words/index.js";
import * as hosted from "./hosted-session.js";
import { type HookInput, readInput } from "./input.js";

type HookReply = object | undefined;

const EVENTS: Record<string, (input: HookInput) => Promise<HookReply>> = {
  async "session-start"(input) {
    return withContext(input, "SessionStart", await hosted.sessionContext(input));
  },
  async "pre-compact"(input) {
    await hosted.noteCompaction(input);
    return undefined;
  },
  async "pre-tool"(input) {
    const reason = await hosted.objectionTo(input, input.call);
    return reason
      ? inFormOf(input, "PreToolUse", { permissionDecision: "deny", permissionDecisionReason: reason })
      : undefined;
  },
  async "post-tool"(input) {
    return withContext(input, input.eventName ?? "PostToolUse", await hosted.afterCall(input, input.call));
  },
  async stop(input) {
    const reason = await hosted.sendBack(input);
    if (!reason) return undefined;
    const block = { decision: "block", reason };
    // This one answer Claude Code and Codex read at the top, and VS Code alone inside.
    return input.reads.top ? inFormOf(input, "Stop", block) : block;
  },
};

/** `longrun hook EVENT`. It always exits 0: hosts take any other code for a refusal of the agent's call. */
export async function hook(event = ""): Promise<void> {
  try {
    const handle = Object.hasOwn(EVENTS, event) ? EVENTS[event] : undefined;
    const input = handle && readInput(readFileSync(0), process.env);
    if (!input) {
      throw new Error(
        handle ? english("hook.no-session") : english("hook.unknown", { event, known: Object.keys(EVENTS) }),
      );
    }
    const answer = await handle(input);
    // Not through `process.stdout`, which takes milliseconds to set up.
    if (answer) writeFileSync(1, `${JSON.stringify(answer)}\n`);
  } catch (error) {
    process.stderr.on("error", () => {}).write(`longrun hook: ${messageOf(error)}\n`);
  }
}

function withContext(input: HookInput, hookEventName: string, additionalContext: string | undefined): HookReply {
  return additionalContext ? inFormOf(input, hookEventName, { additionalContext }) : undefined;
}

/** Codex refuses fields that it does not know, so no host gets a form that it is known not to read. */
function inFormOf({ reads }: HookInput, hookEventName: string, fields: object): HookReply {
  return { ...(reads.top && fields), ...(reads.nested && { hookSpecificOutput: { hookEventName, ...fields } }) };
}
