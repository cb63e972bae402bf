import type { VNode } from "preact";
import { useContext, useEffect, useMemo, useState } from "preact/hooks";
import { type Say, speaker } from "../core/words/index.js";
import type { Diff } from "../views/report/diffs.js";
import { Prose, SIGNS } from "../views/report/parts.js";
import { ReportView } from "../views/report/report.js";
import { Diffs } from "../views/report/task.js";
import type { TaskView } from "../views/report/task-data.js";
import { Controls, Decision, TaskActions } from "./controls.js";
import { Panes } from "./panes.js";
import { type Shown, ShownContext, urlOf } from "./shown.js";

/** The report with what only a live page has: the other runs, the agents at work, and the forms. */
export function Page({ shown }: { shown: Shown }): VNode {
  const { view, lost, outcome } = shown;
  const say = speaker(view.language, view.report?.runId);
  // Output changes many times a second, and a long report is drawn again only when the run has changed.
  const main = useMemo(() => mainOf(shown, say), [view, lost]);
  return (
    <ShownContext.Provider value={shown}>
      <Runs shown={shown} say={say} />
      {lost && (
        <p class="lost bad" role="alert">
          <Prose text={say(`page.lost.${lost}`, { port: location.port })} />
        </p>
      )}
      <div class={lost && "out-of-date"}>{main}</div>
      <div class="outcome" role="status">
        {outcome && <p class={`card notice ${outcome.kind === "done" ? "good" : "doubt"}`}>{say.text(outcome)}</p>}
      </div>
    </ShownContext.Provider>
  );
}

export function titleOf({ view: { report, runs, language }, lost }: Shown): string {
  const say = speaker(language);
  const calling = runs.filter((run) => run.needsUser).length;
  const call = calling > 0 && !lost && `(${calling}) ${say("page.needs-you")}`;
  return [call, lost ? say("page.not-connected") : report?.verdict, report?.name ?? "LongRun"]
    .filter(Boolean)
    .join(" · ");
}

function mainOf(shown: Shown, say: Say): VNode {
  const { report, problem, offers } = shown.view;
  if (!report) {
    return (
      <main>
        <p class="card" role="alert">
          {problem}
        </p>
      </main>
    );
  }
  const logUrl = (seq: number): string => urlOf(shown, "/log", { session: `${seq}` });
  const unknown = shown.lost && ({ verdict: say("page.not-connected"), tone: "idle" } as const);
  return (
    <ReportView
      report={{ ...report, ...unknown }}
      live={{ logUrl, Diffs: FetchedDiffs, ...(offers && { Decision, TaskActions }) }}
    >
      <Panes />
      {offers && <Controls />}
    </ReportView>
  );
}

function Runs({ shown, say }: { shown: Shown; say: Say }): VNode {
  const { runs, report } = shown.view;
  return (
    <nav aria-label={say("page.runs")}>
      <b>LongRun</b>
      <div>
        {runs.map(({ id, name, tone, needsUser }) => (
          <a
            key={id}
            href={urlOf(shown, "/", { run: id })}
            title={id}
            class={needsUser ? "calling bad" : undefined}
            aria-current={id === report?.runId ? "page" : undefined}
          >
            <span class={`result ${needsUser ? "" : tone}`}>{SIGNS[needsUser ? "bad" : tone]}</span>{" "}
            {needsUser ? say("page.run-needs-you", { name }) : name}
          </a>
        ))}
      </div>
      {shown.askToNotify && (
        <button type="button" onClick={shown.askToNotify}>
          {say("page.notify")}
        </button>
      )}
    </nav>
  );
}

function FetchedDiffs({ task }: { task: TaskView }): VNode {
  const shown = useContext(ShownContext);
  const [diffs, setDiffs] = useState<Diff[]>([]);
  useEffect(() => {
    // If the server is gone, the page says so already.
    fetch(urlOf(shown, "/diffs", { task: task.id }))
      .then(async (response) => setDiffs(await response.json()))
      .catch(() => {});
  }, [task.standing, task.sessions.length, task.size?.added, task.size?.removed, shown.lost]);
  return <Diffs task={task} diffs={diffs} />;
}
