import { closeSync, lstatSync, openSync, readFileSync, readSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Session } from "./adapter.js";
import { Fields, jsonLines, sumOf } from "./json-lines.js";
import { parseJson } from "./reply.js";
import { hasOwnProvider } from "./spec.js";

const NANO = 1e9;
const CHUNK_BYTES = 1024 * 1024;

/** What `--usage-output-file` holds once the session is over. */
export function readUsage(file: string, { outcome, request }: Session): void {
  if (sizeOf(file) === 0) return;
  const usage = new Fields(parseJson(readFileSync(file, "utf8")));
  // With the user's own provider, a session that had no answer claims 0 credits.
  const isUnknown = usage.text("aiCreditsStatus") === "unavailable" || hasOwnProvider(request.env);
  const nanoCredits = isUnknown ? undefined : usage.number("totalNanoAiu");
  if (nanoCredits !== undefined) outcome.spend.credits = nanoCredits / NANO;
  outcome.spend.tokens = sumOf(usage.list("modelMetrics"), "usage.inputTokens", "usage.outputTokens");
}

/**
 * Returns the way to learn what a running session has spent. Copilot prints no figure; it adds each call to the
 * session's transcript, which it saves whenever it has been quiet for a tenth of a second.
 */
export function creditsOf(sessionId: string, env: NodeJS.ProcessEnv): () => number {
  const home = env.COPILOT_HOME || join(env.HOME ?? homedir(), ".copilot");
  const transcript = join(home, "session-state", sessionId, "events.jsonl");
  let [offset, nanoCredits] = [0, 0];
  const read = jsonLines(CHUNK_BYTES, (event) => {
    if (event.text("type") === "session.usage_record")
      nanoCredits += event.number("data.usage.copilotUsage.totalNanoAiu") ?? 0;
  });
  return () => {
    try {
      if (sizeOf(transcript) > offset) {
        const [file, chunk] = [openSync(transcript, "r"), Buffer.allocUnsafe(CHUNK_BYTES)];
        const bytes = readSync(file, chunk, { position: offset });
        closeSync(file);
        offset += bytes;
        read(chunk.subarray(0, bytes));
      }
    } catch {
      // The agent can remove its own files. Copilot's own cap still holds.
    }
    return nanoCredits / NANO;
  };
}

/** Only a plain file counts: the agent could leave a pipe in its place, which would never end. */
function sizeOf(path: string): number {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats?.isFile() ? stats.size : 0;
}
