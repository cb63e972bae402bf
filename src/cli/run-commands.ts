import { type Command, Option } from "commander";
import { statusLines } from "../views/status.js";
import { commandOnRun, here, type RunFlag, replying, terminalReader, terminalSpeaker } from "./command.js";
import { settingsOf, type WhereFlags, withForegroundOption, withReviewOptions, withRunOptions } from "./run-options.js";
import { PR_FLAG, USUAL_GROUP } from "./setting-flags.js";
import type { StartFlags } from "./start.js";

export function addRunCommands(program: Command): void {
  const run = program
    .command("run [mission...]", { isDefault: true })
    .description("hand over a mission; the word `run` may be left out")
    .addOption(new Option("-f, --file <file>", "the mission from a file; - is standard input").helpGroup(USUAL_GROUP))
    .addOption(new Option("--dry-run", "show what would run; start nothing and write nothing").helpGroup(USUAL_GROUP))
    .option("--json", "print one JSON value")
    .option("--name <name>", "a name to call the run by");
  withReviewOptions(withRunOptions(withForegroundOption(run)), PR_FLAG).action(
    replying(async (words: string[], flags: StartFlags, self: Command) =>
      (await import("./start.js")).runCommand(words, flags, self),
    ),
  );

  const resume = commandOnRun(program, "resume [run]", "continue a run; options given again replace its own").option(
    "--replan",
    "have the planner look at the plan again first",
  );
  withReviewOptions(
    withRunOptions(withForegroundOption(resume), ["--tasks", "--worktree", "--issue", "--issues"]),
    PR_FLAG,
  ).action(
    replying(async (wanted: string | undefined, flags: WhereFlags & RunFlag, self: Command) =>
      (await import("./start.js")).resumeCommand(wanted ?? flags.run, settingsOf(self), flags),
    ),
  );

  commandOnRun(program, "stop [run]", "pause a run, and end its processes").action(
    replying(async (wanted: string | undefined, flags: RunFlag) => {
      const status = await (await import("../commands/run/fleet.js")).stopEverywhere(here(), wanted ?? flags.run);
      return { json: status, lines: statusLines(status, Date.now(), terminalReader()) };
    }),
  );

  commandOnRun(
    program,
    "steer <text...>",
    "say something to the planner and every later worker; on a complete run, ask for more",
  )
    .option("--task <id>", "for this task alone; it answers and unblocks a blocked one")
    .option("--now", "restart the attempt in flight, at no cost in retries")
    .action(
      replying(async (words: string[], flags: RunFlag & { task?: string; now?: boolean }) => {
        const [{ withRun }, { steer }] = await Promise.all([
          import("../engine/open.js"),
          import("../commands/run/steer.js"),
        ]);
        const { said, ...steered } = await withRun(here(), flags.run, (opened) =>
          steer(opened, { ...flags, text: words.join(" ") }),
        );
        return { json: steered, lines: [said.map(terminalSpeaker().text).join(" ")] };
      }),
    );
}
