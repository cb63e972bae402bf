import { tmpdir } from "node:os";
import { boundedText } from "../system/capped-log.js";
import { type ProcessRequest, runProcess } from "../system/process.js";

/** Long enough for Copilot to unpack itself on its first start. */
const TIMEOUT_MS = 15_000;
const OUTPUT_BYTES = 64 * 1024;

/** Runs a CLI for a fact about itself, outside the workspace and for a bounded time. */
export async function askProgram(
  request: Pick<ProcessRequest, "command" | "args" | "env" | "input" | "signal" | "onStdout">,
): Promise<{ exitCode: number | null; output: string }> {
  const output = boundedText(OUTPUT_BYTES);
  const defaults = { cwd: tmpdir(), owner: "0", timeoutMs: TIMEOUT_MS, onStdout: output.write };
  const { exitCode } = await runProcess({ ...defaults, ...request });
  return { exitCode, output: output.text() };
}
