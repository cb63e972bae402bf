import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Words } from "../core/words/index.js";
import { boundedText } from "../system/capped-log.js";
import type { Session } from "./adapter.js";
import type { ProviderError } from "./failure.js";

/** Linux refuses an argument over 128 kB. */
const LONGEST_ARGUMENT_BYTES = 100_000;
/** Its own codes, in the words of the table of failures. Any other status comes as `HTTP_404`. */
const CODES: Record<string, string> = {
  AUTH: "authentication",
  MISSING_CREDENTIAL: "authentication",
  INVALID_CREDENTIAL: "authentication",
  QUOTA: "quota",
  RATE_LIMIT: "rate_limit",
  CONTEXT_WINDOW_EXCEEDED: "context_limit",
  SERVER: "server_error",
  STREAM_CLOSED: "connection_error",
  TIMEOUT: "connection_error",
  TRANSPORT: "connection_error",
};

/** DeepSeek Harness takes its task as an argument, and prints nothing but its last reply. */
export async function run(session: Session): Promise<void> {
  const { prompt, env, agentArgs = [] } = session.request;
  const folder = mkdtempSync(join(tmpdir(), "longrun-brief-"));
  const reply = boundedText(session.maxReplyBytes);
  try {
    const exit = await session.run({
      command: session.program,
      args: ["--profile", "headless", ...agentArgs, asArgument(prompt, folder)],
      env: { DSH_PERMISSION_MODE: session.readOnly ? "read-only" : (env.DSH_PERMISSION_MODE ?? "danger-full-access") },
      folder,
      onStdout: reply.write,
    });
    session.outcome.reply = reply.text();
    if (exit.exitCode !== 0) session.outcome.error = errorIn(exit.complaint);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function errorIn(complaint: Words): ProviderError {
  const [, status, code = ""] = /^dsh: (?:HTTP_(\d+)|([A-Z_]+)): /m.exec(complaint.message) ?? [];
  return { ...complaint, codes: [status ?? CODES[code]] };
}

function asArgument(prompt: string, folder: string): string {
  const fits = Buffer.byteLength(prompt) <= LONGEST_ARGUMENT_BYTES && !prompt.includes("\0");
  // The space keeps a prompt that opens with a dash from being read as an option.
  if (fits) return prompt.replace(/^-/, " -");
  const file = join(folder, "brief.md");
  writeFileSync(file, prompt);
  return `Your instructions are in the file ${file}. Read all of it, then follow them.`;
}
