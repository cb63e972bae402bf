// Codex hands an MCP server no variable that is not named, and DSH none that looks like a secret.

const named = (prefix: string, ...names: string[]): string[] => names.map((name) => `${prefix}_${name}`);

/** What the planner, the judge and the assistant sign in with. */
export const KEYS_OF_ROLES = [
  "ORCHESTRATE_KIMI_API_KEY",
  "OPENAI_API_KEY",
  "CODEX_API_KEY",
  "ANTHROPIC_API_KEY",
  "ANTHROPIC_AUTH_TOKEN",
  "CLAUDE_CODE_OAUTH_TOKEN",
  "COPILOT_GITHUB_TOKEN",
  "COPILOT_PROVIDER_API_KEY",
];

/** The server runs the project's checks, which have to find its tools. */
const TOOL_PLACES = ["NODE_EXTRA_CA_CERTS", "VIRTUAL_ENV", "CONDA_PREFIX", "PYTHONPATH", "JAVA_HOME", "GOPATH"];

export const PASSED_ON = [
  // Without LONGRUN_ROLE, a worker would pass for the user.
  ...named("LONGRUN", "ROLE", "RUN_ID", "TASK_ID", "WORKSPACE", "HOME", "STATE_DIR", "LINK_HOSTS"),
  ...named("ORCHESTRATE", "STATE_DIR", "CODEX_BIN", "KIMI_BASE_URL", "KIMI_MODEL"),
  ...named("COPILOT", "BIN", "HOME", "MODEL", "PROVIDER_BASE_URL", "PROVIDER_TYPE"),
  ...named("CODEX", "BIN", "HOME"),
  ...named("CLAUDE", "BIN", "CONFIG_DIR"),
  "OPENAI_BASE_URL",
  "ANTHROPIC_BASE_URL",
  ...KEYS_OF_ROLES,
  ...["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"].flatMap((name) => [name, name.toLowerCase()]),
  ...TOOL_PLACES,
];
