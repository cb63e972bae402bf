import { settingsOf, withSettings } from "./run-options.js";
import { SANDBOX_FLAGS } from "./setting-flags.js";
import { type Command, Option } from "commander";
import { describeFailure } from "../core/acceptance.js";
import { EXIT, LongRunError } from "../core/errors.js";
import { exitCodeOf } from "../core/queries.js";
import type { Findings } from "../commands/run/verify.js";
import { plainLine } from "../views/plain.js";
import { nextStep, statusLines } from "../views/status.js";
import { commandOnRun, here, type Reply, type RunFlag, replying } from "./command.js";
import { verifyReceiptCommand } from "./report-commands.js";

interface FinalizeFlags extends RunFlag {
  status: "complete" | "blocked";
  reason?: string;
  forceComplete?: boolean;
}

export function addProveCommands(program: Command): void {
  const verify = commandOnRun(
    program,
    "verify [run]",
    "run every check again, and say whether the run could be finalized",
  )
    .option("--receipt <file>", "repeat a receipt's checks in a clean copy; it needs no run")
    .option("--yes", "run the receipt's commands without asking");
  withSettings(verify, "With --receipt:", SANDBOX_FLAGS).action(
    replying(
      async (wanted: string | undefined, flags: RunFlag & { receipt?: string; yes?: boolean }, self: Command) => {
        if (flags.receipt !== undefined && (wanted ?? flags.run) !== undefined)
          throw new LongRunError("bad-input", "--receipt needs no run, and a run is named. Leave one out.");
        if (flags.receipt !== undefined)
          return verifyReceiptCommand(flags.receipt, { ...flags, settings: settingsOf(self) } as typeof flags);
        const [stray] = flags.yes ? ["yes"] : Object.keys(settingsOf(self));
        if (stray)
          throw new LongRunError(
            "bad-input",
            `--${stray.replace(/[A-Z]/, "-$&").toLowerCase()} belongs to --receipt FILE. Leave it out.`,
          );
        return findingsReply(await (await import("../commands/run/verify.js")).verify(here(), wanted ?? flags.run));
      },
    ),
  );

  commandOnRun(
    program,
    "reconcile [run]",
    "reopen done tasks whose work is gone or broken, and rebuild the views",
  ).action(
    replying(async (wanted: string | undefined, flags: RunFlag) => {
      const { reconcileByHand } = await import("../commands/run/reconcile-by-hand.js");
      const { state, reopened, repaired } = await reconcileByHand(here(), wanted ?? flags.run);
      const found = [
        ...reopened.map(({ task, why }) => plainLine(`Reopened ${task}: ${why}`)),
        ...repaired.map((drift) => `Repaired: ${drift}`),
      ];
      const lines = found.length > 0 ? [...atMost(15, found), `Next: ${nextStep(state)}`] : ["Code and state agree."];
      return { json: { runId: state.runId, state: state.state, reopened, repaired }, lines };
    }),
  );

  commandOnRun(program, "finalize [run]", "end a run: complete, if it verifies, or blocked")
    .addOption(new Option("--status <status>", "how it ends").choices(["complete", "blocked"]).default("complete"))
    .option("--reason <text>", "why it is blocked")
    .option("--force-complete", "complete it even if verification fails; the failure stays on record")
    .action(
      replying(async (wanted: string | undefined, flags: FinalizeFlags) => {
        const { finalize } = await import("../commands/run/finalize.js");
        const { state, failures } = await finalize(here(), wanted ?? flags.run, {
          ...flags,
          force: flags.forceComplete,
        });
        const status = { ...state, supervisorAlive: false };
        if (failures.length === 0 || flags.forceComplete) {
          return { json: { ...status, failures }, lines: statusLines(status, Date.now()), exit: exitCodeOf(state) };
        }
        const advice =
          "Next: put that right, or `longrun resume`. `--force-complete` goes through, and leaves the failure on record.";
        const lines = [
          "Not finalized: verification failed.",
          ...atMost(
            15,
            failures.map((failure) => `✗ ${plainLine(failure)}`),
          ),
          advice,
        ];
        return { json: { ...status, failures }, lines, exit: EXIT.failed };
      }),
    );
}

function findingsReply({ verification, drift, isLive }: Findings): Reply {
  const { state, checks } = verification;
  const red = checks.filter((check) => !check.passed);
  const passed = state !== "failed" && drift.length === 0;
  const count = `${checks.length - red.length} of ${checks.length} checks pass`;
  const verdict =
    state === "unverified"
      ? "Unverified: there is no check to run."
      : `${passed ? "Verified" : "Verification failed"}: ${count}${drift.length > 0 ? ", and plan.md has drifted" : ""}.`;
  const failures = red.map((check) =>
    check.tolerated ? `! ${describeFailure(check)}, as before the run` : `✗ ${describeFailure(check)}`,
  );
  const first = red.find((check) => !check.tolerated && check.kind === "command");
  const output = first ? atMost(8, first.output.split("\n")).map((line) => `    ${line}`) : [];
  const repair =
    state === "failed"
      ? "put that right, or hand it to an agent: longrun reconcile, then longrun resume"
      : "longrun reconcile";
  const advice = `Next: ${isLive ? "the run is still at work; watch it with `longrun status --watch`" : repair}`;
  const lines = [
    verdict,
    ...atMost(6, failures).toSpliced(first ? red.indexOf(first) + 1 : 0, 0, ...output),
    ...drift.map((finding) => `✗ Drift: ${finding}`),
  ];
  return {
    json: { passed, ...verification, drift },
    lines: passed ? lines : [...lines, advice],
    exit: passed ? EXIT.ok : EXIT.failed,
  };
}

function atMost(most: number, lines: string[]): string[] {
  return lines.length <= most
    ? lines
    : [...lines.slice(0, most), `… and ${lines.length - most} more (--json has them all)`];
}
