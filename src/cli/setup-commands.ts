import type { Command } from "commander";
import { EXIT } from "../core/errors.js";
import { english, type Say } from "../core/words/index.js";
import type { DoctorRequest, Finding } from "../commands/doctor/probe.js";
import { plainLine } from "../views/plain.js";
import { command, commandOnRun, here, type RunFlag, replying, terminalSpeaker } from "./command.js";

const MARKS: Record<Finding["state"], string> = { ok: "ok", optional: "--", failed: "FAIL" };

export function addSetupCommands(program: Command): void {
  command(program, "doctor", "check everything that a run depends on; it asks no model")
    .option("--refresh-model-cache", "read the account's models again")
    .option("--notify-test", "send a test notification")
    .action(
      replying(async (flags: Omit<DoctorRequest, "workspace" | "say"> & { json?: boolean }) => {
        const say = flags.json ? english : terminalSpeaker();
        const [{ doctor }, { hosts }] = await Promise.all([
          import("../commands/doctor/index.js"),
          import("../hosts/doctor.js"),
        ]);
        const report = await doctor({ ...flags, workspace: here(), say }, hosts);
        return { json: report, lines: await doctorLines(report.checks, say), exit: report.ok ? EXIT.ok : EXIT.usage };
      }),
    );

  commandOnRun(program, "heartbeat [run]", "for a scheduler: resume a run whose supervisor died")
    .option("--advance-after <duration>", "also hand a run by hand to the supervisor, once it has been idle this long")
    .action(
      replying(async (wanted: string | undefined, flags: RunFlag & { advanceAfter?: string }) => {
        const { heartbeat } = await import("../commands/run/heartbeat.js");
        const beat = await heartbeat(here(), wanted ?? flags.run, flags.advanceAfter);
        return { json: beat, lines: [plainLine(terminalSpeaker(beat.runId ?? undefined).text(beat), 500)] };
      }),
    );
}

async function doctorLines(findings: Finding[], say: Say): Promise<string[]> {
  const { columns } = await import("../views/columns.js");
  const named = findings.map((finding) => ({ ...finding, name: say("doctor.name", finding) }));
  const rows = named.flatMap(({ name, state, detail, fix }) => [
    [MARKS[state].padEnd(5) + name, plainLine(detail)],
    ...(fix ? [["", plainLine(fix)]] : []),
  ]);
  const failed = new Set(named.flatMap(({ name, state }) => (state === "failed" ? name : [])));
  return [...columns(rows), failed.size > 0 ? say("doctor.not-ready", { names: [...failed] }) : say("doctor.ready")];
}
