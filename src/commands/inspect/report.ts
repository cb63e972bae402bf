import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { LongRunError, messageOf } from "../../core/errors.js";
import { words } from "../../core/words/index.js";
import { gitOf } from "../../engine/checkout.js";
import { Run } from "../../store/run.js";
import type { RunFolder } from "../../store/run-folder.js";
import { htmlReport } from "../../views/report/html.js";
import { markdownReport } from "../../views/report/markdown.js";
import { readStatus } from "./status.js";

/** HTML goes to the run folder and Markdown to the caller, unless `out` says otherwise. `-` is the caller. */
export async function writeReport(
  folder: RunFolder,
  { out, markdown }: { out?: string; markdown?: boolean },
): Promise<{ path: string } | { text: string }> {
  const run = await Run.open(folder);
  const status = await readStatus(folder);
  const text = await (markdown ? markdownReport(run, status) : htmlReport(run, gitOf(run), status));
  if (out === "-" || (markdown && out === undefined)) return { text };
  const path = resolve(out ?? join(folder.dir, "report.html"));
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, `${text}\n`);
  } catch (error) {
    throw new LongRunError("bad-input", words("report.unwritable", { path, cause: messageOf(error) }));
  }
  return { path };
}
