import { execFile } from "node:child_process";
import * as z from "zod";
import { GitHubError } from "./errors.js";

export interface GhOptions {
  env?: NodeJS.ProcessEnv;
  /** Stops any request or wait. */
  signal?: AbortSignal;
  timeoutMs?: number;
}

export type GhReply = { data: unknown } | { error: GitHubError; headers?: Map<string, string> };

const Body = z.object({
  data: z.unknown().optional(),
  message: z.string().optional(),
  errors: z.array(z.object({ type: z.string().optional(), message: z.string() })).optional(),
});

/** One GraphQL request through `gh`, which alone holds the token. Data that comes with errors is dropped. */
export async function callGh(host: string, request: object, options: GhOptions): Promise<GhReply> {
  const { signal, timeoutMs = 60_000 } = options;
  // Either of these makes gh colour and reformat piped output.
  const { CLICOLOR_FORCE: _colour, GH_FORCE_TTY: _terminal, ...inherited } = options.env ?? process.env;
  const env = { ...inherited, GH_HOST: host, GH_PROMPT_DISABLED: "1", GH_NO_UPDATE_NOTIFIER: "1" };
  const program = inherited.GH_BIN || "gh";
  signal?.throwIfAborted();
  const reply = await new Promise<GhReply>((resolve) => {
    const settings = { env, signal, timeout: timeoutMs, killSignal: "SIGKILL", maxBuffer: 256 * 2 ** 20 } as const;
    const child = execFile(program, ["api", "-i", "graphql", "--input", "-"], settings, (error, stdout, stderr) => {
      if (error?.code === "ENOENT" || error?.code === "EACCES") resolve({ error: ghMissing(program) });
      else if (error?.code === 4) resolve({ error: loggedOut(host) });
      else if (error?.killed) resolve({ error: unavailable(host, `no answer in ${timeoutMs / 1000}s`) });
      else resolve(readReply(host, stdout, stderr));
    });
    // A gh that is logged out exits without reading; its exit code tells the story.
    child.stdin?.on("error", () => {}).end(JSON.stringify(request));
  });
  signal?.throwIfAborted();
  return reply;
}

export function unavailable(host: string, detail: string): GitHubError {
  return new GitHubError("unavailable", `${host} gave no complete answer (${detail}). Try again later.`);
}

function readReply(host: string, stdout: string, stderr: string): GhReply {
  const [, status, head = "", text = ""] = /^HTTP\/\S+ (\d{3})(.*?)\r?\n\r?\n(.*)$/s.exec(stdout) ?? [];
  if (!status) return { error: unavailable(host, stderr.trim().slice(-300) || "gh printed nothing") };
  const body = parseBody(text);
  if (status === "200" && body?.data && !body.errors?.length) return { data: body.data };
  const lines = [...head.matchAll(/^([\w-]+): *(.*)$/gm)];
  const headers = new Map(lines.map(([, name = "", value = ""]) => [name.toLowerCase(), value]));
  return { error: errorOf(host, Number(status), headers, body), headers };
}

function errorOf(host: string, status: number, headers: Map<string, string>, body?: z.infer<typeof Body>): GitHubError {
  const { type = "", message = body?.message ?? `HTTP ${status}` } = body?.errors?.[0] ?? {};
  const said = `${host} said: ${message.slice(0, 300)}`;
  const throttled = status === 403 && (headers.has("retry-after") || headers.get("x-ratelimit-remaining") === "0");
  if (status === 401) return loggedOut(host);
  if (status >= 500) return unavailable(host, `HTTP ${status}`);
  if (status === 429 || throttled || type.startsWith("RATE_LIMIT") || /secondary rate|too quickly/i.test(message))
    return new GitHubError("rate-limited", `${said}\nTry again when the limit has reset.`);
  if (status === 403 || type === "FORBIDDEN" || type === "INSUFFICIENT_SCOPES")
    return new GitHubError("forbidden", `${said}\nCheck the account and its scopes with \`gh auth status\`.`);
  if (status === 404 || type === "NOT_FOUND")
    return new GitHubError("not-found", `${said}\nCheck the address, and that your account can see it.`);
  if (/doesn't exist on type/.test(message)) return new GitHubError("unsupported", `${said}\nThe server is too old.`);
  if (status >= 400 || type === "UNPROCESSABLE") return new GitHubError("rejected", said);
  return unavailable(host, body ? message.slice(0, 300) : "its reply is not JSON");
}

function parseBody(text: string): z.infer<typeof Body> | undefined {
  try {
    return Body.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

function ghMissing(program: string): GitHubError {
  const fix = "Install it from https://cli.github.com (or set GH_BIN), then run `gh auth login`.";
  return new GitHubError("gh-missing", `The GitHub CLI (${program}) was not found. ${fix}`);
}

function loggedOut(host: string): GitHubError {
  return new GitHubError("logged-out", `gh is not logged in to ${host}. Run \`gh auth login --hostname ${host}\`.`);
}
