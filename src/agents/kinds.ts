import type { Spend } from "../core/session.js";

export type AgentKind = "copilot" | "codex" | "claude" | "dsh" | "acp" | "openai" | "cmd";

export interface AgentFacts {
  /** What follows the colon in its spec. */
  takes: "optional model" | "command" | "nothing";
  measures: (keyof Spend)[];
  takesImages: boolean;
  /** For an agent that is a program of its own name. */
  program?: {
    package: string;
    /** Variables that say where it is, in order of precedence. */
    variables: string[];
    /** Where it may be on macOS without being on the `PATH`. */
    inApps?: string[];
  };
  /** What to do when its login fails. */
  login: string;
  /** Its own words for that, by which it is known behind a wrapper script. */
  signedOut?: RegExp;
}

export const AGENTS: Record<AgentKind, AgentFacts> = {
  copilot: {
    takes: "optional model",
    measures: ["credits", "tokens"],
    takesImages: true,
    program: { package: "@github/copilot", variables: ["COPILOT_BIN"] },
    login: "Sign in with `copilot login`.",
    signedOut: /no authentication information/i,
  },
  codex: {
    takes: "optional model",
    measures: ["tokens"],
    takesImages: true,
    program: {
      package: "@openai/codex",
      variables: ["CODEX_BIN", "ORCHESTRATE_CODEX_BIN"],
      inApps: [
        "/Applications/ChatGPT.app/Contents/Resources/codex",
        "/Applications/Codex.app/Contents/Resources/codex",
      ],
    },
    login: "Sign in with `codex login`.",
    signedOut: /token could not be refreshed/i,
  },
  claude: {
    takes: "optional model",
    measures: ["costUsd", "tokens"],
    takesImages: true,
    program: { package: "@anthropic-ai/claude-code", variables: ["CLAUDE_BIN"] },
    login: "Sign in with `claude auth login`.",
    signedOut: /please run \/login/i,
  },
  dsh: {
    takes: "nothing",
    measures: [],
    takesImages: false,
    program: { package: "@deepseek-ai/dsh", variables: ["DSH_BIN"] },
    login: "Set DEEPSEEK_API_KEY to a valid key.",
  },
  acp: { takes: "command", measures: [], takesImages: true, login: "Sign in with the agent's own login command." },
  openai: { takes: "optional model", measures: ["tokens"], takesImages: true, login: "Check the service's key." },
  cmd: { takes: "command", measures: [], takesImages: true, login: "Sign in to the agent that the command runs." },
};
