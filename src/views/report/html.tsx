import type { VNode } from "preact";
import { renderToString } from "preact-render-to-string";
import type { Git } from "../../git/git.js";
import type { Run } from "../../store/run.js";
import charts from "./charts.css?raw";
import { reportOf } from "./data.js";
import evidence from "./evidence.css?raw";
import { ReportView } from "./report.js";
import style from "./style.css?raw";

const ALL_DIFF_CHARACTERS = 3_000_000;
const ONE_DIFF_CHARACTERS = 60_000;

/** One file that needs no script and no network. */
export async function htmlReport(run: Run, git: Git, state = run.state): Promise<string> {
  const room = Math.min(ONE_DIFF_CHARACTERS, ALL_DIFF_CHARACTERS / state.tasks.length);
  const report = await reportOf(run, state, { git, room });
  return htmlDocument(`${report.verdict} · ${report.name}`, report.language, <ReportView report={report} />);
}

/** With `live`, the document is the page, and may reach its own server. */
export function htmlDocument(
  title: string,
  language: string,
  body: VNode,
  live?: { script: string; style: string },
): string {
  const own = live ? "; script-src 'self'; connect-src 'self'" : "";
  const policy = `default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'${own}`;
  return `<!doctype html>${renderToString(
    <html lang={language}>
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={policy} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{title}</title>
        <link rel="icon" href="data:," />
        <style dangerouslySetInnerHTML={{ __html: style + evidence + charts + (live?.style ?? "") }} />
        {live && <script type="module" src={live.script} />}
      </head>
      <body>{body}</body>
    </html>,
  )}`;
}
