import { mkdir, readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { shortDigest } from "../system/digest.js";
import { replaceFile } from "../system/files.js";
import { type Call, withCopilotServer } from "./copilot-server.js";
import { Fields } from "./json-lines.js";
import { parseJson } from "./reply.js";
import { hasOwnProvider, parseAgent, programOf } from "./spec.js";

export interface ModelQuery {
  agent: string;
  env: NodeJS.ProcessEnv;
  /** LONGRUN_HOME, where the list is cached. */
  home: string;
  /** Families, best first. */
  order: string[];
  /** What the user asked for: a family (`sonnet`), a version of one (`opus-4.5`) or a whole id. */
  family?: string;
  refresh?: boolean;
  now: number;
}

const CACHE_MS = 24 * 3_600_000;
const SMALL_MODEL = /-(?:mini|nano|lite|flash)\b/;

/** The models to try, best first. An empty list leaves the choice to the agent. */
export async function modelChain(query: ModelQuery): Promise<string[]> {
  const { env, order } = query;
  const { kind } = parseAgent(query.agent);
  const asked = query.family?.toLowerCase() ?? "";
  if (kind === "claude") return /^(?:claude-)?(?:opus|sonnet|haiku)/.test(asked) ? [claudeName(asked)] : [];
  if (kind === "codex") return /^gpt-\d/.test(asked) ? [asked] : [];
  if (kind !== "copilot" || hasOwnProvider(env) || (env.COPILOT_MODEL && !asked)) return [];
  const program = programOf(kind, env);
  const models = program ? await withCopilotServer(program, env, (call) => accountModels(call, query)) : [];
  return chainAmong(models, order, asked);
}

/** The same among the models that an account can run. */
export function chainAmong(models: string[], order: string[], asked = ""): string[] {
  // An exact model that is not listed is tried all the same, so that its refusal is on record.
  const exact = /\d/.test(asked) ? [asked.replace(/^(?=opus|sonnet|haiku)/, "claude-")] : [];
  if (models.length === 0) return exact;
  const first = (asked && newestOf(asked, models)) || exact;
  const chain = [first, order.flatMap((family) => newestOf(family, models) ?? [])].flat();
  // Whoever names a model would rather wait out a limit than get `auto`, unless the account has nothing else.
  const takesAuto = !asked || !chain.some((model) => models.includes(model));
  return [...new Set(takesAuto ? [...chain, "auto"] : chain)];
}

/** The highest version, full-size models before small ones, and the plain name before its variants. */
function newestOf(family: string, models: string[]): string | undefined {
  const words = (name: string) => `-${name.toLowerCase().replaceAll(".", "-")}-`;
  const version = (id: string) => /\d+(?:[.-]\d\d?(?!\d))?/.exec(id)?.[0].replace("-", ".") ?? "0";
  const better = (a: string, b: string) =>
    Number(SMALL_MODEL.test(a)) - Number(SMALL_MODEL.test(b)) ||
    Number(a.includes("-oss")) - Number(b.includes("-oss")) ||
    version(b).localeCompare(version(a), "en", { numeric: true }) ||
    a.length - b.length;
  if (models.includes(family)) return family;
  return models.filter((id) => words(id).includes(words(family))).sort(better)[0];
}

/** Claude Code knows a family by its alias, and writes a version with dashes. */
function claudeName(asked: string): string {
  const name = asked.replace(/^claude-/, "");
  return /\d/.test(name) ? `claude-${name.replaceAll(".", "-")}` : name;
}

async function accountModels(call: Call, query: ModelQuery): Promise<string[]> {
  const status = await call("auth.getStatus");
  if (!status.flag("isAuthenticated")) return [];
  const { now } = query;
  const file = join(query.home, "models", `copilot-${accountOf(status, query.env)}.json`);
  const cache = new Fields(parseJson(await readFile(file, "utf8").catch(() => "")));
  const cached = cache.list("models").flatMap((model) => model.text("id") ?? []);
  const age = now - (cache.number("fetchedAt") ?? -Infinity);
  if (!query.refresh && cached.length > 0 && age >= 0 && age < CACHE_MS) return cached;

  const usable = (await call("models.list"))
    .list("models")
    .filter((model) => (model.text("policy.state") ?? "enabled") === "enabled");
  const ids = usable.flatMap((model) => model.text("id") ?? []);
  if (ids.length === 0) return cached;
  await mkdir(dirname(file), { recursive: true })
    .then(() => replaceFile(file, JSON.stringify({ fetchedAt: now, models: ids.map((id) => ({ id })) })))
    // A home that cannot be written costs only a fetch next time.
    .catch(() => {});
  return ids;
}

/** A login by token may have no name, and is then known by the token. */
function accountOf(status: Fields, env: NodeJS.ProcessEnv): string {
  const who = status.text("login") ?? (env.COPILOT_GITHUB_TOKEN || env.GH_TOKEN || env.GITHUB_TOKEN);
  return shortDigest(`${status.text("host")} ${who}`);
}
