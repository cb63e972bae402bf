import { redactor } from "../system/secrets.js";
import type { Launch, Session } from "./adapter.js";
import { oneLine } from "../core/text.js";
import { words, type Words } from "../core/words/index.js";
import { type Fields, jsonLines } from "./json-lines.js";

/** How long a CLI may stay after its final result. */
export const LINGER_MS = 3000;
/** The longest wait between a CLI's own retries that is better than a fresh session later. */
export const PATIENCE_MS = 10_000;
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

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
  session.outcome.error ??= { ...exit.complaint, codes: exit.ending === "not-found" ? ["not_installed"] : [] };
}

/** Reports tool calls. The end of one gives only its id, so its name and command are kept from its start. */
export class ToolCalls {
  private readonly open = new Map<string | undefined, { name: string; detail: string }>();

  constructor(private readonly session: Session) {}

  start(id: string | undefined, name: string, detail: string): void {
    this.open.set(id, { name, detail });
    this.session.report({ type: "tool", name, detail });
  }

  /** Returns the call, as it is named to the user. */
  end(id: string | undefined, error?: { detail: string; denied: boolean }): string {
    const { name, detail } = this.open.get(id) ?? { name: "tool", detail: "" };
    this.open.delete(id);
    // A secret that is cut in two could no longer be hidden.
    const call = `${name} \`${oneLine(redactor(this.session.request.env)(detail), 120)}\``;
    if (error)
      this.session.report({
        type: "tool-error",
        name,
        ...error,
        ...(error.denied && { detail: `${call}: ${error.detail}` }),
      });
    return call;
  }
}

/** The agent's own words for its failure, if it has any. */
export function reasonOf(agent: string, message: string | undefined): Words {
  return message ? { message } : words("failure.no-reason", { agent });
}

/** `[name, value]`, or nothing when there is no value. */
export function option(name: string, value: string | number | undefined): string[] {
  return value === undefined ? [] : [name, String(value)];
}
