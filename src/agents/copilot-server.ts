import { PassThrough } from "node:stream";
import { askProgram } from "./ask-program.js";
import { Fields } from "./json-lines.js";
import { parseJson } from "./reply.js";

/** Gives the method's result, which has no fields if Copilot refused, died or took too long. */
export type Call = (method: string) => Promise<Fields>;

const LONGEST_MESSAGE_BYTES = 8 * 1024 * 1024;

/** Talks JSON-RPC to `copilot --headless`, which answers about the account without asking a model. */
export async function withCopilotServer<T>(
  command: string,
  env: NodeJS.ProcessEnv,
  use: (call: Call) => Promise<T>,
): Promise<T> {
  const input = new PassThrough();
  const done = new AbortController();
  const waiting: ((result: Fields) => void)[] = [];
  const onStdout = framedMessages((message) => {
    if (!message.text("method")) waiting[(message.number("id") ?? 0) - 1]?.(message.at("result"));
  });
  const args = ["--headless", "--stdio", "--no-auto-update"];
  const gone = askProgram({ command, args, env, input, signal: done.signal, onStdout }).then(() => new Fields({}));
  const call: Call = (method) => {
    const answer = new Promise<Fields>((resolve) => waiting.push(resolve));
    const body = JSON.stringify({ jsonrpc: "2.0", id: waiting.length, method, params: {} });
    input.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
    return Promise.race([answer, gone]);
  };
  try {
    return await use(call);
  } finally {
    done.abort();
    await gone;
  }
}

function framedMessages(onMessage: (message: Fields) => void): (chunk: Buffer) => void {
  // Latin-1, because the header counts bytes.
  let unread = "";
  return (chunk) => {
    if (unread.length < LONGEST_MESSAGE_BYTES) unread += chunk.toString("latin1");
    for (;;) {
      const header = /Content-Length: *(\d+)\r\n(?:.+\r\n)*\r\n/i.exec(unread);
      if (!header) return;
      const start = header.index + header[0].length;
      const end = start + Number(header[1]);
      if (unread.length < end) return;
      onMessage(new Fields(parseJson(Buffer.from(unread.slice(start, end), "latin1").toString())));
      unread = unread.slice(end);
    }
  };
}
