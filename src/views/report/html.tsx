import type { VNode } from "preact";
import { renderToString } from "preact-render-to-string";
import type { Run } from "../../store/run.js";
import { reportOf } from "./data.js";
import evidence from "./evidence.css?raw";
import { ReportView } from "./report.js";
import style from "./style.css?raw";

/** One file that needs no script and no network. */
export async function htmlReport(run: Run, state = run.state): Promise<string> {
  const report = await reportOf(run, state);
  return htmlDocument(`${report.verdict} · ${report.name}`, report.language, <ReportView report={report} />);
}

/** With `script`, the document is the live page, and may reach its own server. */
export function htmlDocument(title: string, language: string, body: VNode, script?: string): string {
  const own = script ? "; script-src 'self'; connect-src 'self'" : "";
  const policy = `default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'${own}`;
  return `<!doctype html>${renderToString(
    <html lang={language}>
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={policy} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{title}</title>
        <link rel="icon" href="data:," />
        <style dangerouslySetInnerHTML={{ __html: style + evidence }} />
        {script && <script type="module" src={script} />}
      </head>
      <body>{body}</body>
    </html>,
  )}`;
}
