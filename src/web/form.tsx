import type { ComponentChildren, VNode } from "preact";
import { useContext, useState } from "preact/hooks";
import type { Words } from "../core/words/index.js";
import { useSetting } from "../views/report/parts.js";
import type { Action, Offer } from "./offers.js";
import { ShownContext } from "./shown.js";

interface FormProps {
  action: Action;
  task?: string;
  /** With this, the form has a text box. */
  hint?: string;
  look?: "primary" | "danger";
  /** More fields: a check box called `now`, or budgets by their names. */
  children?: ComponentChildren;
}

/** What was typed, and the offer that it was typed for. */
interface Draft {
  text: string;
  revision?: string;
}

export function useOffer(action: Action, task?: string): Offer | undefined {
  return useContext(ShownContext).view.offers?.find((offer) => offer.action === action && offer.task === task);
}

/** One action of the user's. It is there while the server offers it. */
export function Form({ action, task, hint, look, children }: FormProps): VNode | null {
  const { say } = useSetting();
  const { send, view } = useContext(ShownContext);
  const offer = useOffer(action, task);
  const [draft, setDraft] = useDraft(`longrun ${view.report?.runId} ${action} ${task}`);
  const [isBusy, setBusy] = useState(false);
  const [refusal, setRefusal] = useState<Words>();
  if (!offer) return null;
  const text = draft?.text ?? offer.text ?? "";
  const revision = draft?.revision ?? offer.revision;

  async function submit(form: HTMLFormElement): Promise<void> {
    if (isBusy || !send) return;
    const { now, ...budgets } = Object.fromEntries(new FormData(form));
    setBusy(true);
    const outcome = await send({ action, task, revision, text, now: !!now, budgets });
    setBusy(false);
    setRefusal(outcome.kind === "refused" ? outcome : undefined);
    if (outcome.kind === "done") {
      setDraft(undefined);
      for (const box of form.querySelectorAll("input")) box.checked = false;
    }
    // The user has now been told that the run changed, so sending it again is meant.
    if (outcome.kind === "stale" && draft) setDraft({ text });
  }

  return (
    <form
      name={action}
      aria-busy={isBusy}
      onSubmit={(event) => {
        event.preventDefault();
        void submit(event.currentTarget);
      }}
    >
      {hint && (
        <textarea
          required
          rows={1}
          aria-label={hint}
          placeholder={hint}
          value={text}
          readOnly={isBusy}
          spellcheck={offer.text === undefined}
          onInput={({ currentTarget: { value } }) => setDraft(value ? { text: value, revision } : { text: "" })}
          onKeyDown={({ key, ctrlKey, metaKey, currentTarget }) =>
            key === "Enter" && (ctrlKey || metaKey) && currentTarget.form!.requestSubmit()
          }
        />
      )}
      {children}
      <button type="submit" class={look} aria-disabled={isBusy}>
        {say(`page.do.${action}`)}
      </button>
      {refusal && (
        <p class="refusal" role="alert">
          {say.text(refusal)}
        </p>
      )}
    </form>
  );
}

/** Half-typed text is kept in the browser, so it outlives a reload and a server that is started again. */
function useDraft(key: string): [Draft | undefined, (draft: Draft | undefined) => void] {
  const storage = typeof window === "undefined" ? undefined : window.localStorage;
  const [draft, setDraft] = useState<Draft | undefined>(() => JSON.parse(storage?.getItem(key) ?? "null") ?? undefined);
  const keep = (next: Draft | undefined): void => {
    setDraft(next);
    if (next?.text) storage?.setItem(key, JSON.stringify(next));
    else storage?.removeItem(key);
  };
  return [draft, keep];
}
