import type { VNode } from "preact";
import { formatDuration, localTime } from "../../core/time.js";
import type { Report } from "./data.js";
import { Badge, Prose, SIGNS, useNow, useSetting } from "./parts.js";

/** What a reader takes in within ten seconds: the verdict, the four answers, and whatever needs a decision. */
export function Verdict({ report }: { report: Report }): VNode {
  return (
    <header>
      <h1 class={`${report.tone} ${report.verdict.length > 40 ? "long" : ""}`} aria-live="polite">
        <span aria-hidden="true">{SIGNS[report.tone]}</span>
        {report.verdict}
      </h1>
      <p class="goal">
        <b>{report.name}</b> <Prose text={report.goal} />
      </p>
      <div class={`progress ${report.tasks.length > 60 ? "dense" : ""}`} aria-hidden="true">
        {report.tasks.map(({ tone, id, title }, index) => (
          <a class={tone} href={`#task-${index}`} title={`${id} ${title}`} tabIndex={-1} />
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
      {report.needs.length > 0 && <Needs report={report} />}
      {report.caveats.map((caveat) => (
        <p class="card notice doubt">{caveat}</p>
      ))}
      {report.wait && <Wait {...report.wait} />}
    </header>
  );
}

function Needs({ report }: { report: Report }): VNode {
  const { say, live } = useSetting();
  return (
    <div class={`card notice ${report.tone === "bad" ? "bad" : "busy"}`} id="needs">
      <h2>{say("page.title.needs")}</h2>
      {report.needs.map((need) => (
        <div class="need" key={`${need.kind} ${need.task}`}>
          {live?.Decision ? (
            <live.Decision need={need} />
          ) : (
            <>
              <Said {...need} />
              {need.commands.map((command) => (
                <code class="command">{command}</code>
              ))}
            </>
          )}
        </div>
      ))}
    </div>
  );
}

export function Said({ task, text }: { task?: string; text: string }): VNode {
  return (
    <p class="quoted title">
      {task && <b>{task} </b>}
      <Prose text={text} />
    </p>
  );
}

function Wait({ until, why }: { until: string; why: string }): VNode {
  const { say } = useSetting();
  const leftMs = Date.parse(until) - (useNow() ?? Infinity);
  return (
    <p class="card notice waiting" id="wait">
      {leftMs >= 1_000 && <Badge tone="waiting">{say("page.goes-on-in", { time: formatDuration(leftMs) })}</Badge>}{" "}
      {say("label.waitingUntil")} {say("text.labelled", [localTime(until), why])}
    </p>
  );
}
