import type { CheckResult } from "../core/check.js";
import { formatDuration } from "../core/time.js";
import { boundedText } from "../system/capped-log.js";
import { runProcess } from "../system/process.js";
import type { Sandbox } from "../system/sandbox/sandbox.js";
import { readTestOutput, type TestOutput, usefulLines } from "./results/index.js";

/** Where a command runs, and what ends it. */
export interface CommandSite {
  cwd: string;
  env: NodeJS.ProcessEnv;
  owner: string;
  signal: AbortSignal;
  timeoutMs: number;
  sandbox?: Sandbox;
  /** Gets each command's output as it comes, with secrets still in it. */
  watch?: (command: string) => { write(chunk: Buffer): void; close(): void };
}

export interface Reading {
  result: CheckResult;
  tests?: TestOutput;
}

const OUTPUT_BYTES = 8 * 1024 * 1024;

/** Runs a shell command as a check. A stop is thrown, since it says nothing about the work. */
export async function runCommand(command: string, { env: given, watch, ...site }: CommandSite): Promise<Reading> {
  // Under NODE_TEST_CONTEXT `node --test` passes without running anything, and Python reuses the bytecode
  // of a file that was edited within the same second.
  const env = { ...given, NODE_TEST_CONTEXT: undefined, PYTHONDONTWRITEBYTECODE: "1" };
  const collected = boundedText(OUTPUT_BYTES, env);
  const watcher = watch?.(command);
  const write = (chunk: Buffer): void => {
    collected.write(chunk);
    watcher?.write(chunk);
  };
  const streams = { onStdout: write, onStderr: write };
  const { ending, exitCode } = await runProcess({
    command: "/bin/sh",
    args: ["-c", command],
    env,
    ...site,
    ...streams,
  }).finally(() => watcher?.close());
  site.signal.throwIfAborted();
  const text = collected.text();
  const tests = readTestOutput(text, site.cwd);
  const passed = ending === "exited" && exitCode === 0;
  const timeOut =
    ending === "timed-out" ? `timed out after ${formatDuration(site.timeoutMs)}, see --check-timeout` : undefined;
  const cause = timeOut ?? (exitCode === 127 ? "a command was not found" : undefined);
  const end = timeOut ? `It ${timeOut}.` : `Exit code ${exitCode ?? "none"}.`;
  const output = passed
    ? text.trimEnd().split("\n").slice(-8).join("\n").slice(-600)
    : `${usefulLines(text, 20)}\n${end}`.trim();
  return {
    result: {
      kind: "command",
      name: command,
      passed,
      output,
      cause,
      failed: passed ? [] : tests.failed,
      ran: tests.ran,
      skipped: tests.skipped,
    },
    tests,
  };
}
