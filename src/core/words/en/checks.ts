import type { Lines } from "../speaker.js";

export const checks = {
  "check.timed-out": ({ after }: { after: string }) => `timed out after ${after}, see --check-timeout`,
  "check.not-found": (_: void) => "a command was not found",
  "check.not-started": ({ line }: { line: string }) => `it failed before any test ran: ${line}`,
} satisfies Lines;
