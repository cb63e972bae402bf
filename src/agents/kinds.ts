import type { Spend } from "../core/session.js";
import { type Words, words } from "../core/words/index.js";

export type AgentKind = "copilot" | "codex" | "claude" | "dsh" | "acp" | "openai" | "cmd";

export interface AgentFacts {
  /** What follows the colon in its spec. */
  takes: "optional model" | "command" | "nothing";
  measures: (keyof Spend)[];
  takesImages: boolean;
  /** For an agent that is a program of its own name. */
  program?: {
    /** The command that installs it. */
    install: string;
    /** The oldest Node that it runs on, where that is newer than LongRun's. */
    node?: string;
    /** Variables that say where it is, in order of precedence. */
    variables: string[];
    /** Where it may be on macOS without being on the `PATH`. */
    inApps?: string[];
    /** The first version with all that LongRun uses. */
    oldest?: string;
  };
  /** What to do when its login fails. */
  login: Words;
  /** Variables that make it bill another account than its own login, in order of precedence. */
  billedBy?: string[];
  /** Its own words for that, by which it is known behind a wrapper script. */
  signedOut?: RegExp;
}

export const AGENTS: Record<AgentKind, AgentFacts> = {
  copilot: {
    takes: "optional model",
    measures: ["credits", "tokens"],
    takesImages: true,
    program: { install: "npm install -g @github/copilot", variables: ["COPILOT_BIN"], oldest: "1.0.80" },
    billedBy: ["COPILOT_PROVIDER_BASE_URL", "COPILOT_GITHUB_TOKEN", "GH_TOKEN", "GITHUB_TOKEN"],
    login: words("agents.sign-in", { command: "copilot login" }),
    signedOut: /no authentication information/i,
  },
  codex: {
    takes: "optional model",
    measures: ["tokens"],
    takesImages: true,
    program: {
      install: "npm install -g @openai/codex",
      variables: ["CODEX_BIN", "ORCHESTRATE_CODEX_BIN"],
      inApps: [
        "/Applications/ChatGPT.app/Contents/Resources/codex",
        "/Applications/Codex.app/Contents/Resources/codex",
      ],
    },
    billedBy: ["CODEX_API_KEY"],
    login: words("agents.sign-in", { command: "codex login" }),
    signedOut: /token could not be refreshed/i,
  },
  claude: {
    takes: "optional model",
    measures: ["costUsd", "tokens"],
    takesImages: true,
    program: { install: "npm install -g @anthropic-ai/claude-code", variables: ["CLAUDE_BIN"] },
    billedBy: [
      "CLAUDE_CODE_USE_BEDROCK",
      "CLAUDE_CODE_USE_VERTEX",
      "CLAUDE_CODE_USE_FOUNDRY",
      "ANTHROPIC_AUTH_TOKEN",
      "ANTHROPIC_API_KEY",
      "CLAUDE_CODE_OAUTH_TOKEN",
    ],
    login: words("agents.sign-in", { command: "claude auth login" }),
    signedOut: /please run \/login/i,
  },
  dsh: {
    takes: "nothing",
    measures: [],
    takesImages: false,
    program: {
      // With the newest versions of its own dependencies, it dies as it starts.
      install: "pnpm add -g --config.resolution-mode=time-based @deepseek-ai/dsh@0.1.0-rc.8",
      node: "22.19",
      variables: ["DSH_BIN"],
    },
    login: words("agents.set-key", { variable: "DEEPSEEK_API_KEY" }),
  },
  acp: { takes: "command", measures: [], takesImages: true, login: words("agents.sign-in-own") },
  openai: { takes: "optional model", measures: ["tokens"], takesImages: true, login: words("agents.check-key") },
  cmd: { takes: "command", measures: [], takesImages: true, login: words("agents.sign-in-own") },
};
