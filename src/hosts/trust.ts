import { join } from "node:path";
import { PassThrough } from "node:stream";
import { askProgram } from "../agents/ask-program.js";
import { type Fields, jsonLines } from "../agents/json-lines.js";
import { programOf } from "../agents/spec.js";
import { type Words, words } from "../core/words/index.js";
import { isInside } from "../system/files.js";
import { HOSTS, type HostName, type Setting } from "./hosts.js";
import { isOurHook } from "./kit.js";
import { settingsIn } from "./plugin.js";

/** Why a host will not run the hooks that are installed, which it does not say itself. */
export interface Skipping {
  why: Words;
  fix?: Words;
}

const LONGEST_LINE_BYTES = 4 * 1024 * 1024;

export async function whyHooksAreSkipped(host: HostName, setting: Setting): Promise<Skipping | undefined> {
  const { env, project } = setting;
  const home = HOSTS[host].home(env);
  if (host === "codex") return untrustedInCodex(setting, home);
  if (host !== "copilot" && host !== "claude") return undefined;
  const files = ["settings.json", "config.json"].map((name) => join(home, name));
  const off = files.find((file) => settingsIn(file).flag("disableAllHooks"));
  if (off) return { why: words("host.hooks-off"), fix: words("host.hooks-off-fix", { file: off }) };
  if (host === "claude" || !project) return undefined;
  const trusted = files
    .map(settingsIn)
    .flatMap((file) => [...file.list("trustedFolders"), ...file.list("trusted_folders")]);
  if (trusted.some(({ value }) => typeof value === "string" && isInside(value, project))) return undefined;
  return { why: words("host.folder-untrusted"), fix: words("host.folder-untrusted-fix") };
}

/** Trust is a hash of each hook as Codex reads it, so only Codex can tell. Its app server does, without a model. */
async function untrustedInCodex(setting: Setting, home: string): Promise<Skipping | undefined> {
  const { env, project } = setting;
  const fix = HOSTS.codex.advice?.(setting);
  const command = programOf("codex", env);
  const listed = command && (await hooksInCodex(command, env, project ?? home));
  if (!listed) return { why: words("host.codex-silent"), fix };
  const ours = listed.filter(
    (hook) => isOurHook(hook.text("command")) && (hook.text("source") === "user") === !project,
  );
  const runs = (hook: Fields): boolean => hook.text("trustStatus") === "trusted" && hook.flag("enabled") !== false;
  return ours.length > 0 && ours.every(runs) ? undefined : { why: words("host.hooks-untrusted"), fix };
}

async function hooksInCodex(command: string, env: NodeJS.ProcessEnv, cwd: string): Promise<Fields[] | undefined> {
  const input = new PassThrough();
  const answered = new AbortController();
  let hooks: Fields[] | undefined;
  const onStdout = jsonLines(LONGEST_LINE_BYTES, (message) => {
    if (message.number("id") !== 2) return;
    if (message.at("result").value) hooks = message.list("result.data.0.hooks");
    answered.abort();
  });
  const messages = [
    { id: 1, method: "initialize", params: { clientInfo: { name: "longrun", version: "1" } } },
    { method: "initialized" },
    { id: 2, method: "hooks/list", params: { cwds: [cwd] } },
  ];
  for (const message of messages) input.write(`${JSON.stringify(message)}\n`);
  await askProgram({ command, args: ["app-server"], env, input, signal: answered.signal, onStdout });
  return hooks;
}
