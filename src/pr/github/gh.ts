import { type ExecFileException, execFile } from "node:child_process";
import { stripVTControlCharacters } from "node:util";
import * as z from "zod";
import { oneLine } from "../../core/text.js";
import { words } from "../../core/words/index.js";
import { GitHubError } from "./errors.js";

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

interface Response {
  status: number;
  headers: Map<string, string>;
  text: string;
}

/** One GraphQL request. Data that comes with errors is dropped. */
export async function postQuery(host: string, request: object, options: GhOptions): Promise<unknown> {
  const response = responseIn(host, await callGh(host, ["graphql", "--input", "-"], options, JSON.stringify(request)));
  const body = parseBody(response.text);
  if (response.status === 200 && body?.data && !body.errors?.length) return body.data;
  throw errorOf(host, response);
}

/** One GET of the REST API, for what GraphQL lacks. gh follows the redirect to a log. */
export async function getText(host: string, path: string, options: GhOptions): Promise<string> {
  // A recent gh prints no log without this flag, as every log has colours. An older one refuses the flag at once.
  const first = await callGh(host, [path, "--allow-escape-sequences"], options);
  const output = first.stderr.includes("unknown flag") ? await callGh(host, [path], options) : first;
  const response = responseIn(host, output);
  if (response.status !== 200) throw errorOf(host, response);
  if (output.hasFailed) throw unavailable(host, output.stderr);
  return response.text;
}

/** `gh` alone holds the token. */
async function callGh(host: string, args: string[], options: GhOptions, input = "") {
  const { signal, timeoutMs = 60_000 } = options;
  const env = envFor(host, options.env ?? process.env);
  const program = env.GH_BIN || "gh";
  signal?.throwIfAborted();
  const [error, stdout, stderr] = await new Promise<[ExecFileException | null, string, string]>((resolve) => {
    const settings = { env, signal, timeout: timeoutMs, killSignal: "SIGKILL", maxBuffer: 256 * 2 ** 20 } as const;
    const child = execFile(program, ["api", "-i", ...args], settings, (...ending) => resolve(ending));
    // A gh that is logged out exits without reading; its exit code tells the story.
    child.stdin?.on("error", () => {}).end(input);
  });
  signal?.throwIfAborted();
  if (error?.code === "ENOENT" || error?.code === "EACCES")
    throw new GitHubError("gh-missing", words("github.gh-missing", { program }));
  if (error?.code === 4) throw loggedOut(host);
  if (error?.killed) throw unavailable(host, `no answer in ${timeoutMs / 1000}s`);
  return { stdout, stderr, hasFailed: error !== null };
}

export function unavailable(host: string, detail: string): GitHubError {
  return new GitHubError("unavailable", words("github.unavailable", { host, detail: plain(detail) }));
}

function envFor(host: string, given: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  // Either of these makes gh colour and reformat piped output.
  const withheld = ["CLICOLOR_FORCE", "GH_FORCE_TTY"];
  // gh sends these to whatever GH_HOST names, and a remote may be on any server.
  if (host !== given.GH_HOST?.toLowerCase()) withheld.push("GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN");
  const inherited = Object.fromEntries(Object.entries(given).filter(([name]) => !withheld.includes(name)));
  return { ...inherited, GH_HOST: host, GH_PROMPT_DISABLED: "1", GH_NO_UPDATE_NOTIFIER: "1" };
}

function responseIn(host: string, { stdout, stderr }: { stdout: string; stderr: string }): Response {
  const [opening = "", status, head = ""] = /^HTTP\/\S+ (\d{3})(.*?)\r?\n\r?\n/s.exec(stdout) ?? [];
  if (!status) throw unavailable(host, stderr.trim().slice(-300) || "gh printed nothing");
  const lines = [...head.matchAll(/^([\w-]+): *(.*)$/gm)];
  const headers = new Map(lines.map(([, name = "", value = ""]) => [name.toLowerCase(), value]));
  return { status: Number(status), headers, text: stdout.slice(opening.length) };
}

function errorOf(host: string, { status, headers, text }: Response): GitHubError {
  const body = parseBody(text);
  const { type = "", message = body?.message ?? `HTTP ${status}`, path = [] } = body?.errors?.[0] ?? {};
  const refusal = (kind: "rate-limited" | "forbidden" | "not-found" | "unsupported" | "rejected"): GitHubError =>
    new GitHubError(kind, words(`github.${kind}`, { host, said: plain(message).replace(/\.$/, "") }), {
      headers,
      path,
    });
  if (status === 401) return loggedOut(host);
  if (status >= 500) return unavailable(host, `HTTP ${status}`);
  const isThrottled = headers.has("retry-after") || headers.get("x-ratelimit-remaining") === "0";
  if (status === 429 || isThrottled || type.startsWith("RATE_LIMIT") || /rate limit|too quickly/i.test(message))
    return refusal("rate-limited");
  if (status === 403 || type === "FORBIDDEN" || type === "INSUFFICIENT_SCOPES") return refusal("forbidden");
  if (status === 404 || type === "NOT_FOUND") return refusal("not-found");
  if (/doesn't exist on type/.test(message)) return refusal("unsupported");
  if (status >= 400 || type === "UNPROCESSABLE") return refusal("rejected");
  return unavailable(host, body ? message : "its reply is not JSON");
}

function parseBody(text: string): z.infer<typeof Body> | undefined {
  try {
    return Body.parse(JSON.parse(text));
  } catch {
    return undefined;
  }
}

function plain(text: string): string {
  return oneLine(stripVTControlCharacters(text), 300);
}

function loggedOut(host: string): GitHubError {
  return new GitHubError("logged-out", words("github.logged-out", { host }));
}
