import type { Activity, Role, Spend } from "../core/session.js";
import type { Words } from "../core/words/index.js";
import type { ProcessRequest, ProcessResult } from "../system/process.js";
import type { Sandbox } from "../system/sandbox/sandbox.js";
import type { ProviderError } from "./failure.js";
import type { Providers } from "./openai-service.js";

export interface SessionRequest {
  /** The agent's spec, such as `codex:gpt-5.5`. */
  agent: string;
  /** Takes the place of the model in the spec. */
  model?: string;
  role: Role;
  /** How hard the model thinks, in the CLI's own word for it. */
  effort?: string;
  /** More arguments for the CLI. */
  agentArgs?: string[];
  prompt: string;
  images?: string[];
  cwd: string;
  /** The agent's whole environment. */
  env: NodeJS.ProcessEnv;
  owner: string;
  sandbox?: Sandbox;
  /** Receives the raw output. */
  logFile: string;
  signal?: AbortSignal;
  timeoutMs: number;
  idleMs: number;
  /** What is left of the run's budgets. */
  remaining: Partial<Record<keyof Spend | "timeMs", number>>;
  providers?: Providers;
  now: () => number;
  onActivity: (activity: Activity) => void;
}

/** What an adapter is given: the request, the means to carry it out, and the place for what it learns. */
export interface Session {
  request: SessionRequest;
  /** The agent's path or, for `cmd:` and `acp:`, its shell command. */
  program: string;
  readOnly: boolean;
  maxReplyBytes: number;
  /** Fires when the session has to end, for any reason. */
  signal: AbortSignal;
  outcome: Outcome;
  /** Runs the agent's process, within the session's time limits and into its log. */
  run(launch: Launch): Promise<Exit>;
  /** Logs output that came from no process. */
  log(text: string): void;
  report(activity: Activity): void;
  /** The outcome is known: the process has this long to leave by itself. Returns the way to take that back. */
  settle(graceMs: number): () => void;
  /** Ends the session now with this error, whatever the process says as it goes. */
  fail: (error: ProviderError) => void;
}

interface Outcome {
  reply: string;
  spend: Spend;
  model?: string;
  error?: ProviderError;
  /** A policy made the agent ask for leave to do this, and nobody is there to give it. */
  neededApproval?: string;
}

export type Launch = Pick<ProcessRequest, "command" | "args" | "input" | "onStdout" | "interruptFirst"> & {
  env?: NodeJS.ProcessEnv;
  /** A temporary folder of the adapter's, which the process has to reach. */
  folder?: string;
};

export interface Exit extends ProcessResult {
  /** The end of stderr or, if there was none, how the process ended. */
  complaint: Words;
}

/** Carries out one session and fills in `session.outcome`. */
export type Adapter = (session: Session) => Promise<void>;
