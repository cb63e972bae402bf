import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { formatDuration, localTime } from "../../core/time.js";
import { Graph, Timeline } from "./charts.js";
import type { Report } from "./data.js";
import { Badge, Checks, Link, List, Prose, Section, Sessions, Setting, SIGNS, useSay } from "./parts.js";
import { TaskRow } from "./task.js";
import { reportWords } from "./words.js";

/** The whole view of a run, for the report file and the live page alike. */
export function ReportView({ report, logUrl }: { report: Report; logUrl?: (seq: number) => string }): VNode {
  const say = reportWords(report.language);
  const { tasks, review, pullRequest } = report;
  return (
    <Setting.Provider value={{ say, logUrl }}>
      <main lang={report.language}>
        <Verdict report={report} />
        <Section id="summary" title={say("modelSummary")} when={report.summary}>
          <p class="card quoted">{report.summary}</p>
        </Section>
        <Section id="tasks" title={say("tasks")} when={tasks.length}>
          <div class="card rows">
            {tasks.map((task, index) => (
              <TaskRow key={task.id} task={task} anchor={`task-${index}`} />
            ))}
          </div>
        </Section>
        <Section id="checks" title={say("finalChecks")} when={report.checks.length || review}>
          <div class="card">
            <Checks checks={report.checks} />
            {review && <p>{say("labelled", say("finalJudge"), say(review.approved ? "approved" : "notApproved"))}</p>}
            <List items={review?.issues ?? []} />
          </div>
        </Section>
        <Section id="refusals" title={say("refusals")} when={report.refusals.length}>
          <div class="card rows">
            {report.refusals.map(({ task, at, message, detail }) => (
              <details>
                <summary>
                  <span class="title">
                    <b class="result bad">✗ {task ?? say("planner")}</b> <Prose text={message} />
                  </span>
                  <small>{at}</small>
                </summary>
                <pre tabIndex={0}>{detail || message}</pre>
              </details>
            ))}
          </div>
        </Section>
        <Section id="remarks" title={say("remarks")} when={report.remarks.length}>
          <div class="card">
            <List
              items={report.remarks.map(({ task, message }) => <Prose text={task ? `${task}: ${message}` : message} />)}
            />
          </div>
        </Section>
        <Section id="timeline" title={say("timeline")} when={report.spans.length}>
          <Timeline spans={report.spans} />
        </Section>
        <Section id="spending" title={say("spending")} when={report.spending[0]!.length > 1}>
          <div class="columns">
            {report.spending.map((rows) => (
              <Table rows={rows} />
            ))}
          </div>
          <Sessions sessions={report.sessions} />
        </Section>
        <Section id="graph" title={say("graph")} when={tasks.some((task) => task.dependsOn.length > 0)}>
          <Graph tasks={tasks} />
        </Section>
        <Section id="sources" title={say("sources")} when={report.sources.length}>
          <div class="card">
            <List
              items={report.sources.map(({ title, url, usedIn }) => (
                <>
                  {title} <Link url={url} />{" "}
                  <small>{usedIn.length > 0 ? say("usedIn", usedIn.join(", ")) : say("unused")}</small>
                </>
              ))}
            />
          </div>
        </Section>
        <Section id="rounds" title={say("rounds")} when={pullRequest}>
          <div class="card">
            <Link url={pullRequest?.url ?? ""} /> {pullRequest?.outcome?.message}
            <ol>
              {pullRequest?.rounds.map(({ round, summary }) => (
                <li value={round}>{summary}</li>
              ))}
            </ol>
          </div>
        </Section>
        <footer>
          {report.hasEnded && (
            <p>
              {say("repeat")} <code>longrun verify --receipt receipt.json</code>
            </p>
          )}
          LongRun · {report.runId} · {say("asOf", report.asOf)}
        </footer>
      </main>
    </Setting.Provider>
  );
}

/** The ten seconds: the verdict, the four answers, and whatever needs a decision. */
function Verdict({ report }: { report: Report }): VNode {
  const say = useSay();
  return (
    <header>
      <h1 class={report.tone} aria-live="polite">
        <span aria-hidden="true">{SIGNS[report.tone]}</span>
        {report.verdict}
      </h1>
      <p class="goal">
        <b>{report.name}</b> <Prose text={report.goal} />
      </p>
      <div class={`progress ${report.tasks.length > 60 ? "dense" : ""}`} aria-hidden="true">
        {report.tasks.map(({ tone }) => (
          <i class={tone} />
        ))}
      </div>
      <dl class="answers">
        {report.answers.map(({ question, answer, details, tone = "" }) => (
          <div class={`card ${tone}`}>
            <dt>{question}</dt>
            <dd class="answer">{answer}</dd>
            <dd class="details">
              {details.map((detail) => (
                <span>{detail}</span>
              ))}
            </dd>
          </div>
        ))}
      </dl>
      {report.caveats.map((caveat) => (
        <p class="card notice doubt">{caveat}</p>
      ))}
      {report.wait && <Wait {...report.wait} />}
      {report.needs.length > 0 && (
        <div class="card notice bad" id="needs">
          <h2>{say("needsYou")}</h2>
          {report.needs.map(({ text, command }) => (
            <p>
              <Prose text={text} />
              {command && <code class="command">{command}</code>}
            </p>
          ))}
        </div>
      )}
    </header>
  );
}

/** Only a live page counts down: in a file, the time that is left would soon be wrong. */
function Wait({ until, why }: { until: string; why: string }): VNode {
  const say = useSay();
  const [now, setNow] = useState(Infinity);
  useEffect(() => {
    setNow(Date.now());
    const timer = setInterval(() => setNow(Date.now()), 1_000);
    return () => clearInterval(timer);
  }, []);
  const leftMs = Date.parse(until) - now;
  return (
    <p class="card notice waiting" id="wait">
      {leftMs >= 1_000 && <Badge tone="waiting">{say("goesOnIn", formatDuration(leftMs))}</Badge>} {say("waitingUntil")}{" "}
      {say("labelled", localTime(until), why)}
    </p>
  );
}

function Table({ rows: [headings, ...rows] }: { rows: string[][] }): VNode {
  return (
    <div class="card scrolls" tabIndex={0}>
      <table>
        <thead>
          <tr>
            {headings!.map((heading) => (
              <th>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells) => (
            <tr>
              {cells.map((cell) => (
                <td>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
