import type { Launch, Session } from "./adapter.js";
import { type Fields, jsonLines } from "./json-lines.js";

/** How long a CLI may stay after its final result. */
export const LINGER_MS = 3000;
/** The longest wait between a CLI's own retries that is better than a fresh session later. */
export const PATIENCE_MS = 10_000;

export interface StreamReader {
  /** Whether the final result has come. */
  concluded: boolean;
  read(event: Fields): void;
}

/** Runs a CLI that prints JSON lines. Only its final result counts as success: each of them can exit 0 without one. */
export async function runCli(session: Session, launch: Omit<Launch, "command">, reader: StreamReader): Promise<void> {
  const onStdout = jsonLines(2 * session.maxReplyBytes, (event) => reader.read(event));
  const args = [...launch.args, ...(session.request.agentArgs ?? [])];
  const exit = await session.run({ ...launch, args, command: session.program, onStdout });
  onStdout(Buffer.from("\n"));
  if (reader.concluded && !exit.exitCode) return;
  session.outcome.error ??= { message: exit.complaint, codes: exit.ending === "not-found" ? ["not_installed"] : [] };
}

/** `[name, value]`, or nothing when there is no value. */
export function option(name: string, value: string | number | undefined): string[] {
  return value === undefined ? [] : [name, String(value)];
}
