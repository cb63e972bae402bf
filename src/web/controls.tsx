import type { VNode } from "preact";
import { useContext } from "preact/hooks";
import type { Need } from "../views/report/needs.js";
import { Prose, useSetting } from "../views/report/parts.js";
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
        <Form action="answer" task={task} hint={say("page.hint.answer")} look="primary" />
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
      <Form action={kind as "resume"} look="primary">
        {budgets.map(({ option, next, ...figures }) => (
          <label>
            {say(`page.budget.${option}`)} <input name={option} defaultValue={next} required size={8} />
            <small>{say("page.budget.spent", figures)}</small>
          </label>
        ))}
      </Form>
    </>
  );
}

/** What can be done at any time. */
export function Controls(): VNode {
  const { say } = useSetting();
  const { isRunning } = useContext(ShownContext).view;
  return (
    <div class="controls">
      <Form action="steer" hint={say("page.hint.steer")}>
        {isRunning && (
          <label title={say("page.hint.now")}>
            <input type="checkbox" name="now" /> {say("page.do.now")}
          </label>
        )}
      </Form>
      <Form action="stop" look="danger" />
    </div>
  );
}
