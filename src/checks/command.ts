import { rmSync } from "node:fs";
import type { CheckResult } from "../core/check.js";
import { formatDuration } from "../core/time.js";
import { type Words, words } from "../core/words/index.js";
import { boundedText } from "../system/capped-log.js";
import { type ProcessResult, runProcess } from "../system/process.js";
import { alsoWriting, type Sandbox } from "../system/sandbox/sandbox.js";
import { redactor } from "../system/secrets.js";
import { fileOfTest, readTests, type TestOutput, usefulLines, whyNotStarted } from "./results/index.js";
import { installHooks, makeReportFolder, reportsIn } from "./results/report-folder.js";

/** Where a command runs, and what ends it. */
export interface CommandSite {
  cwd: string;
  env: NodeJS.ProcessEnv;
  owner: string;
  signal: AbortSignal;
  timeoutMs: number;
  sandbox?: Sandbox;
  /** The user's folder, of which `cwd` may be a copy. */
  workspace?: string;
  /** Gets each command's output as it comes, with secrets still in it. */
  watch?: (command: string) => { write(chunk: Buffer): void; close(): void };
}

export interface Reading {
  result: CheckResult;
  tests?: TestOutput;
}

const OUTPUT_BYTES = 8 * 1024 * 1024;

/** Runs a shell command as a check. A stop is thrown, since it says nothing about the work. */
export async function runCommand(command: string, site: CommandSite): Promise<Reading> {
  const { ending, exitCode, text, tests } = await runWithReports(command, site);
  const passed = ending === "exited" && exitCode === 0;
  const timeOut =
    ending === "timed-out" ? words("check.timed-out", { after: formatDuration(site.timeoutMs) }) : undefined;
  const cause = passed ? undefined : (timeOut ?? whyNoVerdict(exitCode, text, tests));
  const end = timeOut ? `It ${timeOut.message}.` : `Exit code ${exitCode ?? "none"}.`;
  const output = passed
    ? text.trimEnd().split("\n").slice(-8).join("\n").slice(-600)
    : `${usefulLines(text, 20)}\n${end}`.trim();
  const { ran, skipped } = tests;
  const failed = passed ? [] : tests.failed;
  return {
    result: {
      kind: "command",
      name: command,
      passed,
      output,
      cause: cause?.message,
      said: cause,
      failed,
      ran,
      skipped,
    },
    tests,
  };
}

async function runWithReports(
  command: string,
  { watch, workspace, ...site }: CommandSite,
): Promise<ProcessResult & { text: string; tests: TestOutput }> {
  // Under NODE_TEST_CONTEXT `node --test` passes without running anything, Python reuses the bytecode of a file that
  // was edited within the same second, and without CI a runner may wait in watch mode.
  const env = { ...site.env, CI: site.env.CI ?? "1", NODE_TEST_CONTEXT: undefined, PYTHONDONTWRITEBYTECODE: "1" };
  const collected = boundedText(OUTPUT_BYTES, env);
  const watcher = watch?.(command);
  const write = (chunk: Buffer): void => {
    collected.write(chunk);
    watcher?.write(chunk);
  };
  const folder = makeReportFolder();
  const startedAt = Date.now();
  try {
    const ended = await runProcess({
      ...site,
      command: "/bin/sh",
      args: ["-c", command],
      env: { ...installHooks(folder, command, site.cwd, env), LONGRUN_TEST_WORKSPACE: workspace },
      sandbox: alsoWriting(site.sandbox, folder),
      onStdout: write,
      onStderr: write,
    });
    site.signal.throwIfAborted();
    const text = collected.text();
    const tests = await readTests({
      output: text,
      root: site.cwd,
      startedAt,
      reports: (ending) => reportsIn(folder, ending),
    });
    return { ...ended, text, tests: withoutSecrets(tests, env) };
  } finally {
    watcher?.close();
    rmSync(folder, { recursive: true, force: true });
  }
}

function whyNoVerdict(exitCode: number | null, text: string, tests: TestOutput): Words | undefined {
  if (exitCode === 127) return words("check.not-found");
  const line = whyNotStarted(text, tests);
  return line ? words("check.not-started", { line }) : undefined;
}

/** Names are stored, and a title may be made from a secret. The file stays as it is, since LongRun acts on it. */
function withoutSecrets(tests: TestOutput, env: NodeJS.ProcessEnv): TestOutput {
  const redact = redactor(env);
  const hidden = (name: string): string => {
    const file = fileOfTest(name) ?? "";
    const title = name.indexOf(file) + file.length;
    return tests.unloaded.includes(name) ? name : name.slice(0, title) + redact(name.slice(title));
  };
  const { failed, passed, skippedNames } = tests;
  return { ...tests, failed: failed.map(hidden), passed: passed.map(hidden), skippedNames: skippedNames.map(hidden) };
}
