import type { ComponentChildren, VNode } from "preact";
import type { TaskView } from "./data.js";
import type { Diff } from "./diffs.js";
import { Badge, Checks, List, Prose, Sessions, useSay } from "./parts.js";

const LINE_KINDS: Record<string, string> = { "+": "added", "-": "removed", "@": "hunk", d: "file" };

export function TaskRow({ task, anchor }: { task: TaskView; anchor: string }): VNode {
  const say = useSay();
  const { verdict, diff, evidence } = task;
  const remarks = [...(verdict?.suggestions ?? []), ...(verdict?.secondOpinion ? [verdict.secondOpinion] : [])];
  const part = (when: unknown, title: string, content: ComponentChildren): ComponentChildren =>
    !!when && (
      <>
        <h3>{title}</h3>
        <div>{content}</div>
      </>
    );
  return (
    <details class="task" id={anchor}>
      <summary>
        <Badge tone={task.tone}>{task.standing}</Badge>
        <span class="title">
          <b>{task.id}</b> <Prose text={task.title} />
          {task.action && <code class="action">{task.action}</code>}
        </span>
        <small>
          {[...task.asides, ...(task.testEdits.length > 0 ? [say("testEdits")] : [])].join(" · ")}
          {task.checks.some(({ before }) => before === false) && evidence && (
            <span class="size" aria-hidden="true">
              <del>✗</del> → {task.checks.every(({ after }) => after) ? <ins>✓</ins> : <del>✗</del>}
            </span>
          )}
          {diff && (
            <span class="size">
              <ins>+{diff.added}</ins> <del>−{diff.removed}</del>
            </span>
          )}
        </small>
      </summary>
      <div class="facts">
        {part(true, say("evidence"), evidence ? say(`${evidence}Means`) : say("noneYet"))}
        {part(task.question, say("reason"), <Prose text={task.question ?? ""} />)}
        {part(
          task.criteria.length,
          say("criteria"),
          <List items={task.criteria.map((text) => <Prose text={text} />)} />,
        )}
        {part(task.checks.length, say("check"), <Checks checks={task.checks} />)}
        {part(task.testEdits.length, say("testEdits"), <List items={task.testEdits} />)}
        {part(verdict, say("suggestion"), <List items={[say("score", verdict?.score ?? 0), ...remarks]} />)}
        {part(task.summary, say("workerSays"), <p class="quoted">{task.summary}</p>)}
        {part(task.sessions.length, say("sessionsHeld"), <Sessions sessions={task.sessions} />)}
        {part(task.files.length > 0 && !diff, say("diff"), say("diffGone"))}
      </div>
      {diff && <Patch diff={diff} />}
    </details>
  );
}

/** Lines of one kind share an element, which keeps a long report light. */
function Patch({ diff }: { diff: Diff }): VNode {
  const say = useSay();
  const stretches = diff.text.match(/([-+ ]).*\n(?:\1.*\n)*|.+\n/g) ?? [];
  return (
    <pre class="diff" tabIndex={0}>
      {stretches.map((text) => (
        <span class={text.startsWith("deleted") ? undefined : LINE_KINDS[text[0]!]}>{text.replace(/^diff /, "")}</span>
      ))}
      {diff.cut > 0 && <span class="file">{say("diffCut", diff.cut)}</span>}
    </pre>
  );
}
