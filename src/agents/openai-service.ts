import { existsSync } from "node:fs";
import { join } from "node:path";
import { readText } from "../system/text.js";

export interface Providers {
  openai?: { baseUrl?: string; keyVariable?: string };
}

export interface OpenAiService {
  baseUrl: string | undefined;
  keyVariable: string;
  key: string | undefined;
  /** For a spec that names no model. */
  defaultModel?: string;
}

const KIMI_URL = "https://api.moonshot.cn/v1";

/** Where `openai:MODEL` sends its requests. A Kimi key goes only to a Kimi address. */
export function openAiService(env: NodeJS.ProcessEnv, providers: Providers = {}): OpenAiService {
  const { baseUrl, keyVariable = "OPENAI_API_KEY" } = providers.openai ?? {};
  const named = { baseUrl: baseUrl ?? (env.OPENAI_BASE_URL || undefined), keyVariable, key: env[keyVariable] };
  if (baseUrl || providers.openai?.keyVariable) return named;
  if (named.key && !env.ORCHESTRATE_KIMI_API_KEY) return named;
  const file = visionFile(env);
  const key = env.ORCHESTRATE_KIMI_API_KEY || file.VISION_API_KEY;
  if (!key) return named;
  const kimiVariable = env.ORCHESTRATE_KIMI_API_KEY ? "ORCHESTRATE_KIMI_API_KEY" : "VISION_API_KEY";
  return {
    baseUrl: env.ORCHESTRATE_KIMI_BASE_URL || file.VISION_BASE_URL || KIMI_URL,
    keyVariable: kimiVariable,
    key,
    defaultModel: env.ORCHESTRATE_KIMI_MODEL || file.VISION_MODEL,
  };
}

function visionFile(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const path = env.HOME && join(env.HOME, ".dsh", "vision.env");
  if (!path || !existsSync(path)) return {};
  const lines = readText(path).matchAll(/^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*=[ \t]*["']?([^\s"']*)/gm);
  return Object.fromEntries([...lines].map(([, name, value]) => [name, value]));
}
