import type { VNode } from "preact";
import { useContext } from "preact/hooks";
import type { Need } from "../views/report/needs.js";
import { Prose, useSetting } from "../views/report/parts.js";
import type { TaskView } from "../views/report/task-data.js";
import { Said } from "../views/report/verdict.js";
import { Form, useOffer } from "./form.js";
import { ShownContext } from "./shown.js";

/** What the report would give as a command to type. */
export function Decision({ need: { kind, task, text } }: { need: Need }): VNode {
  const { say } = useSetting();
  const { report } = useContext(ShownContext).view;
  const budgets = useOffer("raise")?.budgets ?? [];
  if (task !== undefined) {
    return (
      <>
        <Said task={task} text={text} />
        {kind === "approve" && (
          <Form action="approve" task={task} look="primary">
            <a href={`#task-${report!.tasks.findIndex(({ id }) => id === task)}`}>{say("page.see-work")}</a>
          </Form>
        )}
        <Form
          action="answer"
          task={task}
          hint={say("page.hint.answer")}
          look={kind === "answer" ? "primary" : undefined}
        />
      </>
    );
  }
  // An answer resumes the run, so there is no second step to show.
  if (kind === "then-resume") return <></>;
  return (
    <>
      <Said text={kind === "approve-plan" ? say("page.need.plan") : text} />
      {kind === "approve-plan" && (
        <ol class="plan">
          {report!.tasks.map(({ id, title, checks }) => (
            <li class="title">
              <b>{id}</b> <Prose text={title} />{" "}
              {checks.map(({ name }) => (
                <code>{name}</code>
              ))}
            </li>
          ))}
        </ol>
      )}
      <Form action={kind} look={report!.needs.length > 1 ? undefined : "primary"}>
        {budgets.map(({ option, next, ...figures }) => (
          <label>
            {say(`page.budget.${option}`)} <input name={option} defaultValue={next} required size={8} />
            <small>{say("page.budget.spent", figures)}</small>
          </label>
        ))}
      </Form>
      {kind === "approve-plan" && <PlanEditor />}
    </>
  );
}

/** Under a task's diff, where the user has just read it. */
export function TaskActions({ task: { id } }: { task: TaskView }): VNode {
  const { say } = useSetting();
  return (
    <>
      <Form action="approve" task={id} look="primary" />
      <Form action="reject" task={id} hint={say("page.hint.reject")} look="danger" />
    </>
  );
}

/** It closes when the plan has been saved. */
function PlanEditor(): VNode | undefined {
  const { say } = useSetting();
  const offer = useOffer("edit-plan");
  return (
    offer && (
      <details class="plan-editor" key={offer.revision}>
        <summary>{say("page.edit-plan")}</summary>
        <Form action="edit-plan" hint={say("page.hint.plan")} look="primary" />
      </details>
    )
  );
}

/** What can be done at any time. */
export function Controls(): VNode {
  const { say } = useSetting();
  const { state } = useContext(ShownContext).view;
  const isPlanInQuestion = useOffer("approve-plan");
  return (
    <div class="controls">
      <Form action="steer" hint={say(state === "complete" ? "page.hint.follow-up" : "page.hint.steer")}>
        {state === "running" && (
          <label title={say("page.hint.now")}>
            <input type="checkbox" name="now" /> {say("page.do.now")}
          </label>
        )}
      </Form>
      <Form action="stop" look="danger" />
      {!isPlanInQuestion && <PlanEditor />}
    </div>
  );
}
