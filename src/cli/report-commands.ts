import type { Command } from "commander";
import type { CheckResult } from "../core/check.js";
import { EXIT, LongRunError } from "../core/errors.js";
import type { Settings } from "../core/settings.js";
import { words } from "../core/words/index.js";
import type { Repetition } from "../commands/receipt/repeat.js";
import { findRun } from "../store/run-folder.js";
import { plain, plainLine } from "../views/plain.js";
import {
  command,
  commandOnRun,
  here,
  type Reply,
  type RunFlag,
  replying,
  terminalSpeaker,
  untilInterrupted,
  warn,
} from "./command.js";

export function addReportCommands(program: Command): void {
  commandOnRun(program, "report [run]", "write the evidence as one HTML file")
    .option("--out <file>", "where to write it; - is standard output (default: report.html in the run folder)")
    .option("--markdown", "Markdown for a pull request, on standard output unless --out is given")
    .action(replying(report));
  command(program, "ui", "watch, steer and review the workspace's runs in a browser")
    .option("--port <number>", "the port on 127.0.0.1 (default: a free one)")
    .option("--no-open", "print the address, and open no browser")
    .option("--read-only", "only show the runs; the page can change nothing")
    .action(replying(ui));
}

/** `verify --receipt`. The commands come from whoever wrote the file, so they are shown before they run. */
export async function verifyReceiptCommand(
  file: string,
  flags: { yes?: boolean; json?: boolean; settings?: Settings },
): Promise<Reply> {
  const { readReceipt } = await import("../engine/receipt.js");
  const { commandsOf, repeatReceipt } = await import("../commands/receipt/repeat.js");
  const receipt = readReceipt(file);
  const commands = commandsOf(receipt);
  if (commands.length > 0) {
    warn([terminalSpeaker()("receipt.shows-commands"), ...commands.map(inFull)].join("\n  "));
    if (!flags.yes) await requireConsent();
  }
  const repetition = await repeatReceipt(here(), receipt, file, untilInterrupted(), flags.settings);
  return { json: { ...repetition, said: undefined }, lines: repetitionLines(repetition), exit: repetition.exit };
}

async function report(
  wanted: string | undefined,
  flags: RunFlag & { out?: string; markdown?: boolean },
): Promise<Reply> {
  const { writeReport } = await import("../commands/inspect/report.js");
  const written = await writeReport(findRun(here(), wanted ?? flags.run), flags);
  return { json: written, lines: ["path" in written ? written.path : written.text] };
}

/** The server keeps the process in the foreground after the reply. */
async function ui(flags: { port?: string; open: boolean; readOnly?: boolean }): Promise<Reply> {
  const { port = "0", open, readOnly = false } = flags;
  if (!/^\d+$/.test(port) || Number(port) > 65_535) {
    throw new LongRunError("bad-input", words("ui.bad-port", { port }));
  }
  const { serve } = await import("../web/server.js");
  const url = await serve(here(), Number(port), untilInterrupted(), readOnly);
  // Without a browser, the printed address is all that is needed.
  if (open)
    void import("open").then(async (browser) => (await browser.default(url)).on("error", () => {})).catch(() => {});
  return { json: { url }, lines: [url, terminalSpeaker()(readOnly ? "ui.open-read-only" : "ui.open")] };
}

/** Nothing in a command may be hidden from the person who agrees to it. */
function inFull(written: string): string {
  if (plain(written) === written && !written.includes("\n")) return written;
  return JSON.stringify(written).replace(
    /\p{C}|[\u2028\u2029]/gu,
    (mark) => `\\u{${mark.codePointAt(0)!.toString(16)}}`,
  );
}

async function requireConsent(): Promise<void> {
  if (process.stdin.isTTY) {
    const { createInterface } = await import("node:readline");
    const terminal = createInterface({ input: process.stdin, output: process.stderr });
    const answer = await new Promise<string>((resolve) => {
      terminal.on("close", () => resolve("")).question(terminalSpeaker()("receipt.asks-consent"), resolve);
    });
    terminal.close();
    if (/^\s*y(es)?\s*$/i.test(answer)) return;
  }
  throw new LongRunError("bad-input", words("receipt.no-consent"));
}

function repetitionLines({ holds, exit, tree, checks, restored, tested = [], said }: Repetition): string[] {
  const say = terminalSpeaker();
  const verdicts: Record<number, string> = {
    [EXIT.ok]: say("receipt.holds"),
    [EXIT.failed]: say("receipt.fails"),
    [EXIT.blocked]: say("receipt.holds-blocked"),
    [EXIT.unproven]: say("receipt.holds-unproven"),
  };
  const result = ({ passed }: CheckResult): string => say("receipt.result", { passed });
  const red = holds ? undefined : checks.find(({ after }) => !after.passed)?.after;
  return [
    verdicts[exit]!,
    say("receipt.tree", { same: tree.same, id: tree.found.slice(0, 12) }),
    ...checks.map(({ name, before, after }) => `  ${result(before)} → ${result(after)}  ${plainLine(name, 200)}`),
    ...(tested.length > 0 ? [say("receipt.shows-tested", { tested })] : []),
    say("receipt.guard", { restored }),
    ...said.notes.map((note) => say("receipt.shows-note", { note: say.text(note) })),
    ...said.problems.map((problem) => `✗ ${say.text(problem)}`),
    ...(red ? [red.output] : []),
    ...(red && tree.same ? [say("receipt.install-first")] : []),
  ];
}
