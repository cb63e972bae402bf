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
}

const KIMI_URL = "https://api.moonshot.cn/v1";

/** Where `openai:MODEL` sends its requests. The address and the key come from one source, so no key goes astray. */
export function openAiService(env: NodeJS.ProcessEnv, providers: Providers = {}): OpenAiService {
  const { baseUrl, keyVariable = "OPENAI_API_KEY" } = providers.openai ?? {};
  const named = { baseUrl: baseUrl ?? (env.OPENAI_BASE_URL || undefined), keyVariable, key: env[keyVariable] };
  if (baseUrl || providers.openai?.keyVariable) return named;
  return kimiIn(env, "ORCHESTRATE_KIMI") ?? (named.key ? named : (fromVisionFile(env) ?? named));
}

function kimiIn(variables: NodeJS.ProcessEnv, prefix: string): OpenAiService | undefined {
  const keyVariable = `${prefix}_API_KEY`;
  const key = variables[keyVariable];
  return key ? { baseUrl: variables[`${prefix}_BASE_URL`] || KIMI_URL, keyVariable, key } : undefined;
}

function fromVisionFile(env: NodeJS.ProcessEnv): OpenAiService | undefined {
  const path = env.HOME && join(env.HOME, ".dsh", "vision.env");
  if (!path || !existsSync(path)) return undefined;
  const lines = readText(path).matchAll(/^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*=[ \t]*["']?([^\s"']*)/gm);
  const variables = Object.fromEntries([...lines].map(([, name, value]) => [name, value]));
  return kimiIn(variables, "ORCHESTRATE_KIMI") ?? kimiIn(variables, "VISION");
}
