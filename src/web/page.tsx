import type { VNode } from "preact";
import type { Overview } from "../commands/inspect/report.js";
import { SIGNS } from "../views/report/parts.js";
import { ReportView } from "../views/report/report.js";
import { reportWords } from "../views/report/words.js";

/** The report, under a list of the workspace's runs. Every address carries the token. */
export function Page({
  overview,
  token,
  isOffline,
}: {
  overview: Overview;
  token: string;
  isOffline?: boolean;
}): VNode {
  const { runs, report, problem } = overview;
  const say = reportWords(report?.language ?? "en");
  const url = (path: string, query: Record<string, string>): string =>
    `${path}?${new URLSearchParams({ token, ...query })}`;
  return (
    <>
      <nav aria-label={say("runs")}>
        <div>
          {runs.map(({ id, name, tone }) => (
            <a
              key={id}
              href={url("/", { run: id })}
              title={id}
              aria-current={id === report?.runId ? "page" : undefined}
            >
              <span class={`result ${tone}`}>{SIGNS[tone]}</span> {name}
            </a>
          ))}
        </div>
        <small role="status" class={isOffline ? "bad notice card" : ""}>
          {say(isOffline ? "offline" : "live")}
        </small>
      </nav>
      {report ? (
        <ReportView
          key={report.runId}
          report={report}
          logUrl={(seq) => url("/log", { run: report.runId, session: `${seq}` })}
        />
      ) : (
        <main>
          <p class="card" role="alert">
            {problem}
          </p>
        </main>
      )}
    </>
  );
}

export function titleOf({ report }: Overview): string {
  return report ? `${report.verdict} · ${report.name}` : "LongRun";
}
