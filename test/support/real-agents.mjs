import { existsSync, mkdirSync, mkdtempSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

const MODULES = fileURLToPath(new URL("../../node_modules", import.meta.url));
/** Copilot unpacks 235 MB on its first start, so all its sessions share one cache. */
const CACHE = join(MODULES, ".cache", "longrun-agents");

/** A signed-in CLI knows its vendor's other hosts. The scripted service is its proxy, and lets nothing through. */
const nowhereElse = (url) => ({ HTTPS_PROXY: url, NO_PROXY: "127.0.0.1,localhost" });

const AGENTS = {
  copilot: (url, _home, ownKey) => ({
    program: join(MODULES, "@github/copilot/npm-loader.js"),
    env: {
      COPILOT_AUTO_UPDATE: "false",
      COPILOT_CACHE_HOME: join(CACHE, "copilot"),
      ...(ownKey
        ? {
            COPILOT_OFFLINE: "true",
            COPILOT_MODEL: "gpt-4.1",
            COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
            COPILOT_PROVIDER_API_KEY: "scripted-key",
          }
        : {
            COPILOT_API_URL: url,
            COPILOT_DEBUG_GITHUB_API_URL: url,
            COPILOT_GITHUB_TOKEN: "gho_scripted",
            COPILOT_GITHUB_TELEMETRY_DISABLED: "true",
            ...nowhereElse(url),
          }),
    },
  }),
  codex(url, home) {
    mkdirSync(join(home, ".codex"));
    writeFileSync(join(home, ".codex/config.toml"), codexConfig(url));
    return { program: join(MODULES, "@openai/codex/bin/codex.js"), env: { SCRIPTED_KEY: "scripted-key" } };
  },
  claude: (url, _home, ownKey) => ({
    program: claudeBinary(),
    env: {
      ANTHROPIC_BASE_URL: url,
      ...(ownKey
        ? { ANTHROPIC_API_KEY: "scripted-key" }
        : { CLAUDE_CODE_OAUTH_TOKEN: "sk-ant-oat01-scripted", ...nowhereElse(url) }),
      DISABLE_AUTOUPDATER: "1",
      DISABLE_TELEMETRY: "1",
      DISABLE_ERROR_REPORTING: "1",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    },
  }),
};

/**
 * A whole environment in which LongRun finds the pinned CLIs, each talking to a scripted model, and no agent,
 * login or key of this machine: `realAgentEnv({ copilot: model.url }, folder)`. An agent that is not named is
 * not installed. HOME and the other folders are made inside `folder`, which the caller removes.
 * Copilot and Claude are signed in, as subscribers are; `{ url, ownKey: true }` gives one an API key instead.
 */
export function realAgentEnv(urls, folder = tmpdir()) {
  const root = mkdtempSync(join(folder, "agent-env-"));
  const [home, bin, temp] = ["home", "bin", "tmp"].map((name) => mkdirSync(join(root, name), { recursive: true }));
  const env = { PATH: `${bin}:/usr/bin:/bin`, HOME: home, TMPDIR: temp, XDG_CACHE_HOME: CACHE };
  // The doctor asks the system's `gh` for its version.
  Object.assign(env, { GH_NO_UPDATE_NOTIFIER: "1", GH_TELEMETRY: "false", DO_NOT_TRACK: "1" });
  // Node's own folder stays off the PATH, since globally installed agents live there too.
  symlinkSync(process.execPath, join(bin, "node"));
  const npm = join(dirname(process.execPath), "npm");
  if (existsSync(npm)) symlinkSync(npm, join(bin, "npm"));
  for (const [name, setUp] of Object.entries(AGENTS)) {
    env[`${name.toUpperCase()}_BIN`] = join(bin, name);
    if (!urls[name]) continue;
    const agent = setUp(urls[name].url ?? urls[name], home, urls[name].ownKey);
    symlinkSync(agent.program, join(bin, name));
    Object.assign(env, agent.env);
  }
  return env;
}

/** The package's `claude` is only a placeholder until its install script has run, which npm may skip. */
function claudeBinary() {
  const scope = join(MODULES, "@anthropic-ai");
  const [build] = readdirSync(scope).filter((name) => name.startsWith(`claude-code-${process.platform}-`));
  return join(scope, build, "claude");
}

const codexConfig = (url) => `
model = "gpt-5.5"
model_provider = "scripted"
chatgpt_base_url = "${url}/backend-api/"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"

[features]
apps = false
plugins = false
remote_plugin = false
daemon_updates = false
daemon_auto_start = false

[model_providers.scripted]
name = "Scripted"
base_url = "${url}/v1"
wire_api = "responses"
env_key = "SCRIPTED_KEY"
request_max_retries = 0
stream_max_retries = 1
`;
