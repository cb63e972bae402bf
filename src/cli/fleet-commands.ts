import type { Command } from "commander";
import { localTime } from "../core/time.js";
import type { Words } from "../core/words/index.js";
import { command, replying, say, terminalSpeaker, untilInterrupted, warn } from "./command.js";
import { settingsOf, withSettings } from "./run-options.js";
import { FLEET_FLAGS, SANDBOX_FLAGS } from "./setting-flags.js";

export function addFleetCommands(program: Command): void {
  const fleet = program.command("fleet").description("run attempts on other machines");
  const serve = command(
    fleet,
    "serve",
    "make this machine a worker; whoever can post to the queue can run commands here",
  );
  withSettings(serve, "Options:", { ...FLEET_FLAGS, "--jobs <n>": "attempts at a time (1)", ...SANDBOX_FLAGS }).action(
    replying(async ({ json }: { json?: boolean }, self: Command) => {
      const { serveHere } = await import("../commands/run/fleet.js");
      const speak = terminalSpeaker();
      const tell = (said: Words | string): void =>
        (json ? warn : say)(`${localTime(Date.now()).slice(5)} ${speak.text(said)}`);
      const served = await serveHere(settingsOf(self), process.env, untilInterrupted(), tell);
      return { json: served, lines: [speak("fleet.left", served)] };
    }),
  );
}
