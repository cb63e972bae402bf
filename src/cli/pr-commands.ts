import { type Command, Option } from "commander";
import { collect, command, replying } from "./command.js";
import { withForegroundOption, withReviewOptions, withRunOptions } from "./run-options.js";

const FOR_MISSIONS = [
  "--tasks",
  "--issue",
  "--issues",
  "--no-plan",
  "--deliverable",
  "--profile",
  "--check-links",
  "--commit",
  "--mode",
  "--until",
  "--every",
  "--worktree",
  "--single-session",
];
const TRUST = ["--trust <login>", "treat this person's or bot's comments like Copilot's; repeatable"] as const;

type Handlers = typeof import("./pr.js");

export function addPrCommands(program: Command): void {
  const pr = command(program, "pr [pr]", "carry a pull request, by number or URL, through Copilot's review and CI")
    .option("--name <name>", "a name to call the run by")
    .option("--dry-run", "list what awaits an answer, and change nothing");
  withReviewOptions(withRunOptions(withForegroundOption(pr), FOR_MISSIONS)).action(handledBy("review"));

  command(pr, "status [pr]", "say whether the review has converged, and why not")
    .option("--single-iteration", "expect no review: it is enough that every finding has an answer")
    .action(handledBy("status"));

  command(pr, "request [pr]", "ask Copilot for a review, unless one is under way")
    .option("--wait", "stay until it has come, for up to 20 minutes")
    .action(handledBy("request"));

  command(pr, "threads [pr]", "list the unresolved threads, and the findings that have no thread")
    .option(...TRUST, collect)
    .action(handledBy("threads"));

  command(pr, "reply <pr> <finding>", "answer a finding once, and resolve its thread if that is ours to do")
    .requiredOption("--kind <kind>", "fix, decline, drift, partial or escalate")
    .addOption(new Option("--text <text>", "the reply").conflicts("file"))
    .option("-f, --file <file>", "the reply from a file; - is standard input")
    .option("--after <comment>", "the lastCommentId that you read: post nothing if someone has spoken since")
    .option(...TRUST, collect)
    .action(handledBy("reply"));

  command(pr, "cleanup [pr]", "resolve Copilot's outdated threads that LongRun or you have answered")
    .option("--dry-run", "list them, and change nothing")
    .option("--force", "those with no answer too")
    .action(handledBy("cleanup"));
}

function handledBy(name: keyof Handlers): (...args: unknown[]) => Promise<void> {
  return replying(async (...args) => (await import("./pr.js"))[name](args.at(-1) as Command));
}
