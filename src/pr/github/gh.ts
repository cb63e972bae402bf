import { type ExecFileException, execFile } from "node:child_process";
import * as z from "zod";
import { GitHubError, type GitHubErrorKind } from "./errors.js";

export interface GhOptions {
  env?: NodeJS.ProcessEnv;
  /** Stops any request or wait. */
  signal?: AbortSignal;
  timeoutMs?: number;
}

const Body = z.object({
  data: z.unknown().optional(),
  message: z.string().optional(),
  errors: z
    .array(z.object({ type: z.string().optional(), message: z.string(), path: z.array(z.unknown()).optional() }))
    .optional(),
});

/** One GraphQL request through `gh`, which alone holds the token. Data that comes with errors is dropped. */
export async function callGh(host: string, request: object, options: GhOptions): Promise<unknown> {
  const { signal, timeoutMs = 60_000 } = options;
  const env = envFor(host, options.env ?? process.env);
  const program = env.GH_BIN || "gh";
  signal?.throwIfAborted();
  const [error, stdout, stderr] = await new Promise<[ExecFileException | null, string, string]>((resolve) => {
    const settings = { env, signal, timeout: timeoutMs, killSignal: "SIGKILL", maxBuffer: 256 * 2 ** 20 } as const;
    const child = execFile(program, ["api", "-i", "graphql", "--input", "-"], settings, (...ending) => resolve(ending));
    // A gh that is logged out exits without reading; its exit code tells the story.
    child.stdin?.on("error", () => {}).end(JSON.stringify(request));
  });
  signal?.throwIfAborted();
  if (error?.code === "ENOENT" || error?.code === "EACCES") throw ghMissing(program);
  if (error?.code === 4) throw loggedOut(host);
  if (error?.killed) throw unavailable(host, `no answer in ${timeoutMs / 1000}s`);
  return dataIn(host, stdout, stderr);
}

export function unavailable(host: string, detail: string): GitHubError {
  return new GitHubError("unavailable", `${host} gave no complete answer (${detail}). Try again later.`);
}

function envFor(host: string, given: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  // Either of these makes gh colour and reformat piped output.
  const withheld = ["CLICOLOR_FORCE", "GH_FORCE_TTY"];
  // gh sends these to whatever GH_HOST names, and a remote may be on any server.
  if (host !== given.GH_HOST?.toLowerCase()) withheld.push("GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN");
  const inherited = Object.fromEntries(Object.entries(given).filter(([name]) => !withheld.includes(name)));
  return { ...inherited, GH_HOST: host, GH_PROMPT_DISABLED: "1", GH_NO_UPDATE_NOTIFIER: "1" };
}

function dataIn(host: string, stdout: string, stderr: string): unknown {
  const [, status, head = "", text = ""] = /^HTTP\/\S+ (\d{3})(.*?)\r?\n\r?\n(.*)$/s.exec(stdout) ?? [];
  if (!status) throw unavailable(host, stderr.trim().slice(-300) || "gh printed nothing");
  const body = parseBody(text);
  if (status === "200" && body?.data && !body.errors?.length) return body.data;
  const lines = [...head.matchAll(/^([\w-]+): *(.*)$/gm)];
  const headers = new Map(lines.map(([, name = "", value = ""]) => [name.toLowerCase(), value]));
  throw errorOf(host, Number(status), headers, body);
}

function errorOf(host: string, status: number, headers: Map<string, string>, body?: z.infer<typeof Body>): GitHubError {
  const { type = "", message = body?.message ?? `HTTP ${status}`, path = [] } = body?.errors?.[0] ?? {};
  const refusal = (kind: GitHubErrorKind, fix = ""): GitHubError =>
    new GitHubError(kind, `${host} said: ${message.slice(0, 300)}\n${fix}`.trim(), { headers, path });
  if (status === 401) return loggedOut(host);
  if (status >= 500) return unavailable(host, `HTTP ${status}`);
  const isThrottled = headers.has("retry-after") || headers.get("x-ratelimit-remaining") === "0";
  if (status === 429 || isThrottled || type.startsWith("RATE_LIMIT") || /rate limit|too quickly/i.test(message))
    return refusal("rate-limited", "Try again when the limit has reset.");
  if (status === 403 || type === "FORBIDDEN" || type === "INSUFFICIENT_SCOPES")
    return refusal("forbidden", "Check the account and its scopes with `gh auth status`.");
  if (status === 404 || type === "NOT_FOUND")
    return refusal("not-found", "Check the address, and that your account can see it.");
  if (/doesn't exist on type/.test(message)) return refusal("unsupported", "The server is too old, or is not GitHub.");
  if (status >= 400 || type === "UNPROCESSABLE") return refusal("rejected");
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
