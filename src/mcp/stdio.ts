import { PassThrough } from "node:stream";
import { deserializeMessage, INVALID_REQUEST, PARSE_ERROR } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { Fields } from "../agents/json-lines.js";
import { parseJson } from "../agents/reply.js";
import type { Projects } from "./project.js";
import { makeServer } from "./server.js";
import { SlowCalls } from "./slow-calls.js";

const LAST_ANSWERS_MS = 1_500;

/** Serves until standard input closes. Checks and agents that are still at work end with this process. */
export async function serve(projects: Projects, waitMs: number): Promise<void> {
  const messages = new PassThrough();
  const slowCalls = new SlowCalls(waitMs);
  const transport = new StdioServerTransport(messages, process.stdout, { maxBufferSize: Infinity });
  serveStdio(() => makeServer(projects, slowCalls), { transport });
  let unfinished = "";
  for await (const chunk of process.stdin.setEncoding("utf8")) {
    const lines = (chunk as string).split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop()!;
    for (const line of lines) pass(line.trim(), messages);
  }
  pass(unfinished.trim(), messages);
  setTimeout(() => process.exit(0), LAST_ANSWERS_MS).unref();
}

/** The SDK passes over a malformed line in silence, which leaves its sender waiting. */
function pass(line: string, messages: PassThrough): void {
  if (line === "") return;
  try {
    deserializeMessage(line);
    messages.write(`${line}\n`);
  } catch (fault) {
    const error =
      fault instanceof SyntaxError
        ? { code: PARSE_ERROR, message: "That line is not JSON. Send one JSON-RPC message a line." }
        : {
            code: INVALID_REQUEST,
            message: 'That is not a JSON-RPC message. It needs "jsonrpc": "2.0" and a "method".',
          };
    const sent = new Fields(parseJson(line));
    process.stdout.write(
      `${JSON.stringify({ jsonrpc: "2.0", id: sent.text("id") ?? sent.number("id") ?? null, error })}\n`,
    );
  }
}
