import type { ChildProcess } from "node:child_process";
import type { Readable } from "node:stream";
import type { Sandbox } from "./sandbox/sandbox.js";

export interface ProcessRequest {
  command: string;
  args: string[];
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** Standard input, which is closed after it. */
  input?: string | Readable;
  /** Names the run, in letters and digits, so that `endProcessesOf` can find what it left. */
  owner: string;
  signal?: AbortSignal;
  timeoutMs?: number;
  /** The longest silence on stdout and stderr together. */
  idleMs?: number;
  /** Before it is ended, the process gets SIGINT and a moment to have its last word. */
  interruptFirst?: boolean;
  sandbox?: Sandbox;
  /** Gives a Node program a channel for messages. `marks` belong in the environment of whatever it starts. */
  talk?: (child: ChildProcess, marks: NodeJS.ProcessEnv) => void;
  onStdout?: (chunk: Buffer) => void;
  onStderr?: (chunk: Buffer) => void;
}

export interface ProcessResult {
  ending: "exited" | "timed-out" | "idle" | "stopped" | "not-found";
  /** `null` unless the process exited by itself, with a code. */
  exitCode: number | null;
}

export type RunProcess = (request: ProcessRequest) => Promise<ProcessResult>;
