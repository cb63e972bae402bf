import type { AgentFailure } from "./session.js";
import { oneLine } from "./text.js";
import type { Words } from "./words/schema.js";

// Apart from session.ts, whose schemas `status` and `note` must not wait for.

export function saidOf({ message, line }: Words): Words {
  return { message: oneLine(message, 300), line };
}

export function withFix({ message, line }: Words): Pick<AgentFailure, "fix" | "fixLine"> {
  return { fix: message, fixLine: line };
}

export function fixOf({ fix, fixLine }: Pick<AgentFailure, "fix" | "fixLine">): Words | undefined {
  return fix === undefined ? undefined : { message: fix, line: fixLine };
}
