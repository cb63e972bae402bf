import { settingsOf, withSettings } from "./run-options.js";
import { SANDBOX_FLAGS } from "./setting-flags.js";
import { type Command, Option } from "commander";
import { failureOf } from "../core/acceptance.js";
import { EXIT, LongRunError } from "../core/errors.js";
import { exitCodeOf } from "../core/queries.js";
import { type Say, words } from "../core/words/index.js";
import type { Findings } from "../commands/run/verify.js";
import { plainLine } from "../views/plain.js";
import { nextStep } from "../views/facts.js";
import { statusLines } from "../views/status.js";
import { commandOnRun, here, type Reply, type RunFlag, replying, terminalReader, terminalSpeaker } from "./command.js";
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
          throw new LongRunError("bad-input", words("usage.receipt-and-run"));
        if (flags.receipt !== undefined)
          return verifyReceiptCommand(flags.receipt, { ...flags, settings: settingsOf(self) } as typeof flags);
        const [stray] = flags.yes ? ["yes"] : Object.keys(settingsOf(self));
        if (stray)
          throw new LongRunError(
            "bad-input",
            words("usage.needs-receipt", { flag: `--${stray.replace(/[A-Z]/, "-$&").toLowerCase()}` }),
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
      const { state, reopened, repaired, repairs } = await reconcileByHand(here(), wanted ?? flags.run);
      const say = terminalSpeaker();
      const found = [
        ...reopened.map(({ task, said }) => plainLine(say("task.reopened", { task, why: said }))),
        ...repairs.map((drift) => say("reply.repaired", { drift })),
      ];
      const next = say("next.is", { step: nextStep(state, say) });
      const lines = found.length > 0 ? [...atMost(15, found, say), next] : [say("reply.agree")];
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
        const { state, failures, said } = await finalize(here(), wanted ?? flags.run, {
          ...flags,
          force: flags.forceComplete,
        });
        const status = { ...state, supervisorAlive: false };
        if (failures.length === 0 || flags.forceComplete) {
          return {
            json: { ...status, failures },
            lines: statusLines(status, Date.now(), terminalReader()),
            exit: exitCodeOf(state),
          };
        }
        const say = terminalSpeaker();
        const red = said.map((failure) => `✗ ${plainLine(say.text(failure))}`);
        const advice = say("next.is", { step: say("reply.finalize-advice") });
        const lines = [say("reply.not-finalized"), ...atMost(15, red, say), advice];
        return { json: { ...status, failures }, lines, exit: EXIT.failed };
      }),
    );
}

function findingsReply({ verification, drift, said, isLive }: Findings): Reply {
  const say = terminalSpeaker();
  const { state, checks } = verification;
  const red = checks.filter((check) => !check.passed);
  const passed = state !== "failed" && drift.length === 0;
  const count = say("event.checks-pass", { passed: checks.length - red.length, total: checks.length });
  const verdict =
    state === "unverified"
      ? say("reply.unverified", { why: red.length > 0 ? count : undefined })
      : say("reply.verified", { passed, count, hasDrift: drift.length > 0 });
  const failures = red.map((check) =>
    check.tolerated ? `! ${say("status.as-before", { failure: failureOf(check) })}` : `✗ ${say.text(failureOf(check))}`,
  );
  const first = red.find((check) => !check.tolerated && check.kind === "command");
  const output = first ? atMost(8, first.output.split("\n"), say).map((line) => `    ${line}`) : [];
  const repair = state === "failed" ? say("reply.repair") : say.command("reconcile");
  const lines = [
    verdict,
    ...atMost(6, failures, say).toSpliced(first ? red.indexOf(first) + 1 : 0, 0, ...output),
    ...said.map((finding) => `✗ ${say("event.drift", { findings: say.text(finding) })}`),
    ...(passed ? [] : [say("next.is", { step: isLive ? say("reply.still-at-work") : repair })]),
  ];
  return { json: { passed, ...verification, drift }, lines, exit: passed ? EXIT.ok : EXIT.failed };
}

function atMost(most: number, lines: string[], say: Say): string[] {
  return lines.length <= most ? lines : [...lines.slice(0, most), say("reply.more", { count: lines.length - most })];
}
