import type { Command } from "commander";
import { LongRunError } from "../core/errors.js";
import { parseDuration } from "../core/time.js";
import { words } from "../core/words/index.js";
import { command, terminalSpeaker, warn } from "./command.js";

export function addMcpCommand(program: Command): void {
  command(program, "mcp", "serve LongRun's tools to a host, over standard input and output")
    .option("--dir <dir>", "the project's folder (default: the one that the host has open)")
    .option("--wait <duration>", "how long a call waits for a check before it asks to be repeated", "45s")
    .action(async ({ dir, wait }: { dir?: string; wait: string }) => {
      const waitMs = parseDuration(wait);
      if (!waitMs) throw new LongRunError("bad-input", words("flag.no-duration", { flag: "--wait", given: wait }));
      const [{ Projects }, { serve }] = await Promise.all([import("../mcp/project.js"), import("../mcp/stdio.js")]);
      const projects = new Projects(process.cwd(), process.env, dir);
      if (process.stdin.isTTY) warn(terminalSpeaker()("mcp.for-a-host"));
      await serve(projects, waitMs);
    });
}
