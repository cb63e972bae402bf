import type { Command } from "commander";
import { LongRunError } from "../core/errors.js";
import { parseDuration } from "../core/time.js";
import { command, warn } from "./command.js";

export function addMcpCommand(program: Command): void {
  command(program, "mcp", "serve LongRun's tools to a host, over standard input and output")
    .option("--dir <dir>", "the project's folder (default: the one that the host has open)")
    .option("--wait <duration>", "how long a call waits for a check before it asks to be repeated", "45s")
    .action(async ({ dir, wait }: { dir?: string; wait: string }) => {
      const waitMs = parseDuration(wait);
      if (!waitMs) throw new LongRunError("bad-input", `--wait "${wait}" is no duration. Give one such as 45s.`);
      const [{ Projects }, { serve }] = await Promise.all([import("../mcp/project.js"), import("../mcp/stdio.js")]);
      const projects = new Projects(process.cwd(), process.env, dir);
      if (process.stdin.isTTY) warn("This server is for a host to start: see `longrun install`. Ctrl-D ends it.");
      await serve(projects, waitMs);
    });
}
