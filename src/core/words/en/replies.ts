import type { Words } from "../schema.js";
import type { Lines } from "../speaker.js";

const USE_THE_ORIGINAL = "Use the receipt.json in the run's folder, as LongRun wrote it.";

export const replies = {
  "usage.problem": ({
    problem,
    path,
  }: {
    code: string;
    problem: string;
    names: string[];
    nearest?: string;
    path: string;
  }) => `${problem}. See: ${path} --help`,
  "usage.no-command": () => "Name a command.",
  "usage.mission-with-dash": () =>
    'A mission that starts with "-" needs two dashes before it: longrun run -- "- the mission"',
  "usage.two-runs": ({ argument, flag }: { argument: string; flag: string }) =>
    `Two runs are named, "${argument}" and --run "${flag}". Leave one out.`,
  "usage.no-shell": ({ shells }: { shells: string[] }, say) =>
    `Name a shell (${say.list(shells)}). For a mission, put it in quotes.`,
  "usage.text-twice": () => "The text is given twice, as an argument and with --file. Leave one out.",
  "usage.command-first": ({ command }: { command: string }) =>
    `A command comes before its options: longrun ${command} [options]`,
  "usage.mistyped": ({ typed, nearest }: { typed: string[]; nearest: string }) =>
    `"${typed[0]}" is not a command. Did you mean \`longrun ${nearest}\`? If it is the mission: longrun run ${typed.join(" ")}`,
  "usage.receipt-and-run": () => "--receipt needs no run, and a run is named. Leave one out.",
  "usage.needs-receipt": ({ flag }: { flag: string }) => `${flag} belongs to --receipt FILE. Leave it out.`,
  "reply.disk": ({ cause }: { cause: string }) =>
    `The disk is full or cannot be written (${cause}). Make room or give access, and try again.`,
  "reply.busy": ({ run, pid }: { run: string; pid: number }) =>
    `This workspace is busy: run ${run} is running (process ${pid}). Wait for it, or end it with: longrun stop ${run}`,
  "reply.starting": () => "This workspace is busy: another run is starting. Wait for it, or end it with: longrun stop",
  "reply.run": ({ run }: { run: string }) => `Run ${run}`,
  "reply.detached": (_: void, say) =>
    `It runs in the background. Watch it with \`${say.command("status", "--watch")}\`; stop it with \`${say.command("stop")}\`.`,
  "reply.dry-run": () => "Dry run: nothing was started or written.",
  "reply.would-plan": () => "The planner would make the tasks.",
  "reply.repaired": ({ drift }: { drift: Words }, say) => `Repaired: ${say.text(drift)}`,
  "reply.agree": () => "Code and state agree.",
  "reply.more": ({ count }: { count: number }) => `… and ${count} more (--json has them all)`,
  "reply.not-finalized": () => "Not finalized: verification failed.",
  "reply.finalize-advice": (_: void, say) =>
    `put that right, or \`${say.command("resume")}\`. To end the run all the same, with the failure on record: ${say.command("finalize", "--force-complete")}`,
  "reply.unverified": ({ why }: { why?: string }) => `Unverified: ${why ?? "there is no check to run"}.`,
  "reply.verified": ({ passed, count, hasDrift }: { passed: boolean; count: string; hasDrift: boolean }) =>
    `${passed ? "Verified" : "Verification failed"}: ${count}${hasDrift ? ", and plan.md has drifted" : ""}.`,
  "reply.still-at-work": (_: void, say) =>
    `the run is still at work; watch it with \`${say.command("status", "--watch")}\``,
  "reply.repair": (_: void, say) =>
    `put that right, or hand it to an agent: ${say.command("reconcile")}, then ${say.command("resume")}`,
  "expected.duration": () => "expected a duration such as 500ms, 90s or 2h",
  "expected.shorter": () => "expected a duration such as 500ms, 90s or 2h, and at most ten years",
  "expected.durations": () => "expected durations such as 2m,5m,10m",
  "expected.text": () => "expected some text",
  "expected.texts": () => "expected text, or a list of texts",
  "expected.flag": () => "expected true or false",
  "expected.score": () => "expected a score from 0 to 10, such as 7",
  "expected.credits": () => "expected a number of credits, such as 500",
  "expected.dollars": () => "expected a number of dollars, such as 2.50",
  "expected.count": ({ least, example }: { least: number; example: number }) =>
    `expected a whole number from ${least}, such as ${example}`,
  "expected.choice": ({ choices }: { choices: string[] }) => `expected one of ${choices.join(", ")}`,
  "reply.moved": ({ from }: { from: string }, say) =>
    `The workspace was moved from ${from} during the run. Continue with: ${say.command("resume")}`,
  "receipt.unreadable": ({ file, cause }: { file: string; cause: string }) =>
    `${file} cannot be read as a receipt (${cause}). ${USE_THE_ORIGINAL}`,
  "receipt.malformed": ({ file, at }: { file: string; at: string }) =>
    `${file} is not a receipt, or has been changed (at "${at}"). ${USE_THE_ORIGINAL}`,
  "receipt.changed": ({ file }: { file: string }) =>
    `${file} has been changed since it was written: its digest is wrong. ${USE_THE_ORIGINAL}`,
  "receipt.too-new": ({ file, version }: { file: string; version: number }) =>
    `${file} has formatVersion ${version}, so a newer LongRun wrote it. Upgrade LongRun to repeat it.`,
} satisfies Lines;
