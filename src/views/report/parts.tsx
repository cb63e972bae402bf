import { type ComponentChildren, createContext, type VNode } from "preact";
import { useContext } from "preact/hooks";
import { formatDuration } from "../../core/time.js";
import type { Tone } from "./answers.js";
import type { CheckView } from "./data.js";
import type { HeldSession } from "./history.js";
import { reportWords, type Say } from "./words.js";

/** `logUrl` is there on the live page only: a report that is sent to someone carries no logs. */
export const Setting = createContext<{ say: Say; logUrl?: (seq: number) => string }>({ say: reportWords("en") });

export const SIGNS: Record<Tone, string> = {
  good: "✓",
  judged: "◆",
  doubt: "?",
  bad: "!",
  busy: "▸",
  waiting: "‖",
  idle: "○",
};

export function useSay(): Say {
  return useContext(Setting).say;
}

export function Badge({ tone, children }: { tone: Tone; children: ComponentChildren }): VNode {
  return (
    <span class={`badge ${tone}`}>
      <span aria-hidden="true">{SIGNS[tone]}</span> {children}
    </span>
  );
}

export function Section(props: {
  id: string;
  title: string;
  when?: unknown;
  children: ComponentChildren;
}): VNode | null {
  return "when" in props && !props.when ? null : (
    <section id={props.id}>
      <h2>{props.title}</h2>
      {props.children}
    </section>
  );
}

export function List({ items }: { items: ComponentChildren[] }): VNode | null {
  return items.length === 0 ? null : (
    <ul>
      {items.map((item) => (
        <li>{item}</li>
      ))}
    </ul>
  );
}

/** Text in which `backticks` mark code. Nothing else in it is markup. */
export function Prose({ text }: { text: string }): VNode {
  return <>{text.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? <code>{part}</code> : part))}</>;
}

/** Only a web address becomes a link. */
export function Link({ url }: { url: string }): VNode {
  return /^https?:\/\//i.test(url) ? (
    <a href={url} rel="noreferrer">
      {url}
    </a>
  ) : (
    <code>{url}</code>
  );
}

export function Checks({ checks }: { checks: CheckView[] }): VNode {
  const say = useSay();
  const result = (passed?: boolean): VNode =>
    passed === undefined ? (
      <span class="result idle">– {say("notRun")}</span>
    ) : (
      <span class={`result ${passed ? "good" : "bad"}`}>
        {passed ? `✓ ${say("passed")}` : `✗ ${say("checkFailed")}`}
      </span>
    );
  return (
    <>
      {checks.map(({ name, before, after, remark, output }) => (
        <div class="check">
          <span class="change" title={`${say("before")} → ${say("afterwards")}`}>
            {result(before)} → {result(after)}
          </span>
          <span>
            <code>{name}</code> <small>{remark}</small>
          </span>
          {output && <pre tabIndex={0}>{output}</pre>}
        </div>
      ))}
    </>
  );
}

export function Sessions({ sessions }: { sessions: HeldSession[] }): VNode {
  const { say, logUrl } = useContext(Setting);
  const items = sessions.map(({ seq, role, who, where = "workspace", usage, trouble }) => {
    const time = usage.timeMs > 0 && formatDuration(usage.timeMs);
    const facts = [say(role), who, where !== "workspace" && say("on", where), time, trouble].filter(Boolean);
    return (
      <>
        {facts.join(" · ")}{" "}
        {logUrl && (
          <a href={logUrl(seq)} target="_blank">
            {say("log")}
          </a>
        )}
      </>
    );
  });
  return <List items={items} />;
}
