import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { Diff, FileDiff } from "./diffs.js";
import { Badge, Checks, List, Prose, Sessions, Size, useSetting } from "./parts.js";
import type { TaskView } from "./task-data.js";

const LINE_KINDS: Record<string, string> = { "+": "added", "-": "removed", "@": "hunk" };
/** With more files than this, each opens on a click. */
const FILES_SHOWN = 8;

export function TaskRow({ task, index }: { task: TaskView; index: number }): VNode {
  const { say, live } = useSetting();
  // The live page draws a task's body when it is first opened, which keeps a long run quick.
  const [wasOpened, setOpened] = useState(!live);
  return (
    <details class="task" onToggle={() => setOpened(true)}>
      <summary>
        <Badge tone={task.tone}>{task.standing}</Badge>
        <span class="title">
          <b>{task.id}</b> <Prose text={task.title} />
        </span>
        <small>
          {task.testChanges.length > 0 && <b class="result doubt">{say("page.test.mark")} </b>}
          {task.asides.join(" · ")}
          {task.size && <Size {...task.size} />}
        </small>
      </summary>
      {/* A browser opens the task to follow a link to this. */}
      <div id={`task-${index}`} class="anchor" />
      {wasOpened && <Facts task={task} />}
      {wasOpened && task.size && (live ? <live.Diffs task={task} /> : <Diffs task={task} diffs={task.diffs ?? []} />)}
      {wasOpened && live?.TaskActions && <live.TaskActions task={task} />}
    </details>
  );
}

function Facts({ task }: { task: TaskView }): VNode {
  const { say } = useSetting();
  const { verdict } = task;
  const remarks = [...(verdict?.suggestions ?? []), ...(verdict?.secondOpinion ? [verdict.secondOpinion] : [])];
  const proof = task.proof.map((test) => (
    <>
      <span class="size" title={say("page.before-after")}>
        <del>✗</del> → <ins>✓</ins>
      </span>{" "}
      {test}
    </>
  ));
  const criteria = task.criteria.map((text) => <Prose text={text} />);
  const parts: [when: unknown, title: string, content: ComponentChildren][] = [
    [task.testChanges.length, say("page.test.mark"), <TestChanges task={task} />],
    [task.evidence, say("page.task.evidence"), task.evidence],
    [proof.length, say("page.task.proof"), <List items={proof} />],
    [task.checks.length, say("page.task.checks"), <Checks checks={task.checks} />],
    [task.question, say("label.reason"), <Prose text={task.question ?? ""} />],
    [criteria.length, say("label.criteria"), <List items={criteria} />],
    [task.details, say("page.task.details"), <p class="quoted">{task.details}</p>],
    [task.dependsOn.length, say("page.task.after"), task.dependsOn.join(", ")],
    [verdict, say("label.suggestion"), <List items={[say("doc.score", verdict?.score ?? 0), ...remarks]} />],
    [task.summary, say("page.task.account"), <p class="quoted">{task.summary}</p>],
    [task.sessions.length, say("page.figure.sessions"), <Sessions sessions={task.sessions} />],
  ];
  const shown = parts.filter(([when]) => when);
  return (
    <div class="facts">
      {shown.flatMap(([, title, content]) => [<h3>{title}</h3>, <div>{content}</div>])}
      {shown.length === 0 && say("doc.none-yet")}
    </div>
  );
}

export function TestChanges({ task }: { task: TaskView }): VNode {
  const items = task.testChanges.map(({ file, how, tests }) => (
    <>
      <code>{file}</code> <small>{how}</small>
      <List items={tests} />
    </>
  ));
  return <List items={items} />;
}

/** Every file is listed, those of changed tests first. */
export function Diffs({ task, diffs }: { task: TaskView; diffs: Diff[] }): VNode {
  const { say } = useSetting();
  const isTest = ({ path }: FileDiff): number => Number(task.testChanges.some(({ file }) => file === path));
  return (
    <>
      {diffs.map(({ isAccepted, files }, index) => (
        <div class="diffs">
          {!isAccepted && <h3>{say("page.diff.open")}</h3>}
          {isAccepted && diffs.length > 1 && <h3>{say("page.diff.accepted", { number: index + 1 })}</h3>}
          {files
            ?.toSorted((one, other) => isTest(other) - isTest(one))
            .map((file) => (
              <File file={file} task={task.id} isOpen={files.length <= FILES_SHOWN || isTest(file) > 0} />
            )) ?? say("page.diff.gone")}
        </div>
      ))}
    </>
  );
}

/** Lines of one kind share an element, which keeps a long report light. */
function File({ file, task, isOpen }: { file: FileDiff; task: string; isOpen: boolean }): VNode {
  const { say } = useSetting();
  const stretches = file.text.match(/([-+ ]).*\n(?:\1.*\n)*|.+\n/g) ?? [];
  return (
    <details class="file" open={isOpen}>
      <summary>
        <span class="title">
          {file.from && `${file.from} → `}
          {file.path} <small>{file.change && say(`page.diff.${file.change}`)}</small>
        </span>
        <Size {...file} />
      </summary>
      <pre class="diff" tabIndex={0}>
        {stretches.map((text) => (
          <span class={LINE_KINDS[text[0]!]}>{text}</span>
        ))}
      </pre>
      {file.cut > 0 && <small class="cut">{say("page.diff.cut", { lines: file.cut, task })}</small>}
    </details>
  );
}
