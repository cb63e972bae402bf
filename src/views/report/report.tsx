import type { ComponentChildren, VNode } from "preact";
import { type Say, speaker } from "../../core/words/index.js";
import type { Entry } from "../accounts.js";
import { Graph, Timeline } from "./charts.js";
import type { Report } from "./data.js";
import type { Refused } from "./history.js";
import { Checks, Link, List, type LiveParts, Prose, Sessions, Setting, useSetting } from "./parts.js";
import { TaskRow, TestChanges } from "./task.js";
import { Said, Verdict } from "./verdict.js";

type Section = [id: string, title: string, content: ComponentChildren];

/** With more tasks than this, the sections below them are far away, and get links. */
const MANY_TASKS = 12;

/** The whole view of a run, for the report file and the live page alike. `children` stand under the verdict. */
export function ReportView(props: { report: Report; live?: LiveParts; children?: ComponentChildren }): VNode {
  const { report, live, children } = props;
  const say = speaker(report.language, report.runId);
  const sections = sectionsOf(report, say).filter(([, , content]) => content);
  return (
    <Setting.Provider value={{ say, live }}>
      <main lang={report.language}>
        <Verdict report={report} />
        {children}
        {report.tasks.length > MANY_TASKS && (
          <p class="contents">
            {sections.map(([id, title]) => (
              <a href={`#${id}`}>{title}</a>
            ))}
          </p>
        )}
        {sections.map(([id, title, content]) => (
          <section id={id} key={id}>
            <h2>{title}</h2>
            {content}
          </section>
        ))}
        <footer>
          {report.repeat && (
            <p>
              {say("page.repeat")} <code>{report.repeat}</code>
            </p>
          )}
          LongRun · {report.runId} · {say("page.as-of", { time: report.asOf })}
        </footer>
      </main>
    </Setting.Provider>
  );
}

/** One with no content is left out. */
function sectionsOf(report: Report, say: Say): Section[] {
  const { tasks, review, pullRequest, graph } = report;
  const card = (kind: string, items: unknown[]) => items.length > 0 && <div class={`card ${kind}`}>{items}</div>;
  const testChanges = [...tasks.entries()]
    .filter(([, task]) => task.testChanges.length > 0)
    .map(([index, task]) => (
      <div class="entry">
        <a href={`#task-${index}`}>{task.id}</a>
        <TestChanges task={task} />
      </div>
    ));
  const taskRows = tasks.map((task, index) => <TaskRow key={task.id} task={task} index={index} />);
  const checks = (report.checks.length > 0 || review) && (
    <div class="card">
      <Checks checks={report.checks} />
      {review && <p>{review.verdict}</p>}
      <List items={review?.issues ?? []} />
    </div>
  );
  const spending = report.spending[0]!.length > 1 && (
    <>
      <div class="tables">{report.spending.map(tableOf)}</div>
      <Sessions sessions={report.sessions} />
    </>
  );
  const sources = report.sources.map(({ title, url, usedIn }) => (
    <p class="entry">
      {title} <Link url={url} />{" "}
      <small>{usedIn.length > 0 ? say("doc.used-in", usedIn.join(", ")) : say("doc.unused")}</small>
    </p>
  ));
  const rounds = pullRequest && (
    <div class="card">
      <Link url={pullRequest.url} />
      <Said text={pullRequest.outcome ?? ""} />
      <ol>
        {pullRequest.rounds.map(({ round, summary }) => (
          <li value={round}>{summary}</li>
        ))}
      </ol>
    </div>
  );
  const accounts = report.accounts.map(
    ({ id, title, entries }): Section => [id, title, card("", entries.map(entryOf))],
  );
  const refusals = report.refusals.map((refusal) => <Refusal {...refusal} />);
  return [
    ["test-changes", say("label.testEdits"), card("doubt", testChanges)],
    ["summary", say("label.modelSummary"), report.summary && <p class="card quoted">{report.summary}</p>],
    ...accounts.filter(([id]) => id === "planning"),
    ["tasks", say("label.tasks"), card("rows", taskRows)],
    ["checks", say("label.finalChecks"), checks],
    ["rounds", say("label.pullRequest"), rounds],
    ...accounts.filter(([id]) => id !== "planning"),
    ["refusals", say("page.title.refusals"), card("rows", refusals)],
    ["timeline", say("page.title.timeline"), report.spans.length > 0 && <Timeline report={report} />],
    ["spending", say("label.spending"), spending],
    ["graph", say("page.title.graph"), graph && <Graph graph={graph} tasks={tasks} />],
    ["sources", say("label.sources"), card("", sources)],
  ];
}

function entryOf({ more = [], ...said }: Entry): VNode {
  return (
    <div class="entry">
      <Said {...said} />
      <List items={more.map((text) => <Prose text={text} />)} />
    </div>
  );
}

function Refusal({ task, attempt, at, message, detail }: Refused): VNode {
  const { say } = useSetting();
  return (
    <details>
      <summary>
        <span class="title">
          <b class="result bad">✗ {task ?? say("role.planner")}</b> <Prose text={message} />
        </span>
        <small>
          {attempt && `${say("status.attempt", { attempt })} · `}
          {at}
        </small>
      </summary>
      <pre tabIndex={0}>{detail || message}</pre>
    </details>
  );
}

function tableOf([headings, ...rows]: string[][]): VNode {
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
