import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { EXIT } from "../../core/errors.js";
import type { ProcessRequest, RunProcess } from "../process-request.js";

// Inside a sandbox the run cannot be written. A worker's `longrun` commands are sent out, and run there as a worker.

/** Holds `PORT:PASSWORD`. */
export const CHANNEL = "LONGRUN_CHANNEL";

/** What a worker may do, with the flags that it may give. `--run` is not among them: the run is its own. */
const OFFERED: Record<string, string[]> = {
  note: ["--why", "--result", "--lesson", "--task", "--supersedes", "--title"],
  context: ["--full", "--cold", "--task"],
  status: [],
  "task list": [],
  "task show": [],
  "task done": ["--summary"],
  "task block": ["--reason"],
};
const LONGEST_REQUEST = 100_000;

interface CommandResult {
  exitCode: number;
  stdout: string;
  stderr: string;
}

export function isOffered(args: string[]): boolean {
  const [, flags] =
    Object.entries(OFFERED).find(([name]) => name.split(" ").every((word, at) => word === args[at])) ?? [];
  const given = args.filter((arg) => /^-(-\w|\w)/.test(arg)).map((arg) => arg.split("=")[0]!);
  return flags !== undefined && given.every((flag) => flag === "--json" || flags.includes(flag));
}

/** Answers one session until it is closed. The commands get that session's role, run and task, whatever it has unset. */
export async function openChannel(
  { cwd, env, owner }: ProcessRequest,
  run: RunProcess,
): Promise<{ host: string; address: string; close: () => Promise<unknown> }> {
  const [password, closing] = [randomUUID(), new AbortController()];
  let turn: Promise<unknown> = Promise.resolve();
  const answer = async (line: string): Promise<CommandResult> => {
    const said = { stdout: [] as Buffer[], stderr: [] as Buffer[] };
    const args: unknown = line.startsWith(password) ? JSON.parse(line.slice(password.length)) : undefined;
    if (!Array.isArray(args) || !isOffered(args.map(String))) return { exitCode: EXIT.usage, stdout: "", stderr: "" };
    const { exitCode } = await run({
      cwd,
      env,
      owner,
      signal: closing.signal,
      command: process.execPath,
      args: [fileURLToPath(new URL("longrun.js", import.meta.url)), ...args.map(String)],
      onStdout: (chunk) => said.stdout.push(chunk),
      onStderr: (chunk) => said.stderr.push(chunk),
    });
    const [stdout, stderr] = [Buffer.concat(said.stdout).toString(), Buffer.concat(said.stderr).toString()];
    return { exitCode: exitCode ?? EXIT.failed, stdout, stderr };
  };
  const server = createServer((socket) => {
    onLine(socket, (line) => {
      const answered = answer(line).then((reply) => socket.end(JSON.stringify(reply)));
      turn = Promise.all([turn, answered.catch(() => socket.destroy())]);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  const close = () => {
    closing.abort();
    server.close();
    return turn;
  };
  return { host: `127.0.0.1:${port}`, address: `${port}:${password}`, close };
}

/** The inner end: has the command run outside, and prints what it said. Gives false for one that is not offered. */
export async function sendOut(args: string[], address: string): Promise<boolean> {
  // The sandbox would stop the others too, but as a worker they are refused in plain words.
  process.env.LONGRUN_ROLE ||= "worker";
  if (!isOffered(args)) return false;
  const [port, password] = address.split(":");
  const socket = connect(Number(port), "127.0.0.1");
  socket.write(`${password}${JSON.stringify(args)}\n`);
  const { exitCode, stdout, stderr }: CommandResult = JSON.parse(await text(socket));
  process.stdout.write(stdout);
  process.stderr.write(stderr);
  process.exitCode = exitCode;
  return true;
}

function onLine(socket: Socket, hear: (line: string) => void): void {
  let line = "";
  socket.on("error", () => {});
  socket.setEncoding("utf8").on("data", (more: string) => {
    line += more;
    if (line.length > LONGEST_REQUEST) socket.destroy();
    else if (line.endsWith("\n")) hear(line.trim());
  });
}
