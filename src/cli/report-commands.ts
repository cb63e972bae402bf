import type { Command } from "commander";
import type { CheckResult } from "../core/check.js";
import { EXIT, LongRunError } from "../core/errors.js";
import type { Repetition } from "../commands/receipt/repeat.js";
import { findRun } from "../store/run-folder.js";
import { plain, plainLine } from "../views/plain.js";
import { command, commandOnRun, here, type Reply, type RunFlag, replying, untilInterrupted, warn } from "./command.js";

export function addReportCommands(program: Command): void {
  commandOnRun(program, "report [run]", "write the evidence as one HTML file")
    .option("--out <file>", "where to write it; - is standard output (default: report.html in the run folder)")
    .option("--markdown", "Markdown for a pull request, on standard output unless --out is given")
    .action(replying(report));
  command(program, "ui", "watch the workspace's runs in a browser")
    .option("--port <number>", "the port on 127.0.0.1 (default: a free one)")
    .option("--no-open", "print the address, and open no browser")
    .action(replying(ui));
}

/** `verify --receipt`. The commands come from whoever wrote the file, so they are shown before they run. */
export async function verifyReceiptCommand(file: string, flags: { yes?: boolean; json?: boolean }): Promise<Reply> {
  const { readReceipt } = await import("../engine/receipt.js");
  const { commandsOf, repeatReceipt } = await import("../commands/receipt/repeat.js");
  const receipt = readReceipt(file);
  const commands = commandsOf(receipt);
  if (commands.length > 0) {
    warn(["The receipt runs these commands, with your rights:", ...commands.map(inFull)].join("\n  "));
    if (!flags.yes) await requireConsent();
  }
  const repetition = await repeatReceipt(here(), receipt, file, untilInterrupted());
  return { json: repetition, lines: repetitionLines(repetition), exit: repetition.exit };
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
async function ui({ port = "0", open }: { port?: string; open: boolean }): Promise<Reply> {
  if (!/^\d+$/.test(port) || Number(port) > 65_535) {
    throw new LongRunError("bad-input", `--port "${port}" is no port. Give a number up to 65535, such as 4173.`);
  }
  const { serve } = await import("../web/server.js");
  const url = await serve(here(), Number(port), untilInterrupted());
  // Without a browser, the printed address is all that is needed.
  if (open)
    void import("open").then(async (browser) => (await browser.default(url)).on("error", () => {})).catch(() => {});
  return { json: { url }, lines: [url, "Read-only, and no run depends on it. Ctrl-C closes it."] };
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
      terminal.on("close", () => resolve("")).question("Run them? [y/N] ", resolve);
    });
    terminal.close();
    if (/^\s*y(es)?\s*$/i.test(answer)) return;
  }
  throw new LongRunError("bad-input", "Nothing was run. To agree to these commands, add --yes.");
}

function repetitionLines({ holds, exit, tree, checks, restored, problems, notes }: Repetition): string[] {
  const verdicts: Record<number, string> = {
    [EXIT.ok]: "The receipt holds.",
    [EXIT.failed]: "The receipt does not hold.",
    [EXIT.blocked]: "The receipt holds, and says that the run is blocked.",
    [EXIT.unproven]: "The receipt holds, but the run was forced or had nothing to check it by.",
  };
  const word = ({ passed }: CheckResult): string => (passed ? "pass" : "fail");
  const red = holds ? undefined : checks.find(({ after }) => !after.passed)?.after;
  return [
    verdicts[exit]!,
    `Tree: ${tree.same ? "the one named" : "not the one named"} (${tree.found.slice(0, 12)})`,
    ...checks.map(({ name, before, after }) => `  ${word(before)} → ${word(after)}  ${plainLine(name, 200)}`),
    `Test guard: ${restored.length > 0 ? `repeated with the original ${restored.join(", ")}` : "no original to put back"}`,
    ...notes.map((note) => `Note: ${note}`),
    ...problems.map((problem) => `✗ ${problem}`),
    ...(red ? [red.output] : []),
    ...(red && tree.same ? ["If the checks need dependencies, install them here first: the copies borrow them."] : []),
  ];
}
