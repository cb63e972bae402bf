import { type ComponentChildren, createContext, type FunctionComponent, type VNode } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import { formatDuration } from "../../core/time.js";
import { english, type Say } from "../../core/words/index.js";
import { placeName } from "../place.js";
import type { Tone } from "./answers.js";
import type { HeldSession } from "./history.js";
import type { Need } from "./needs.js";
import type { CheckView, TaskView } from "./task-data.js";

/** What the live page adds to the report. A file that is sent to someone has none of it. */
export interface LiveParts {
  logUrl: (seq: number) => string;
  Diffs: FunctionComponent<{ task: TaskView }>;
  /** These two are left out by `ui --read-only`. */
  Decision?: FunctionComponent<{ need: Need }>;
  TaskActions?: FunctionComponent<{ task: TaskView }>;
}

export const Setting = createContext<{ say: Say; live?: LiveParts }>({ say: english });

export const SIGNS: Record<Tone, string> = {
  good: "✓",
  judged: "◆",
  doubt: "?",
  bad: "!",
  busy: "▸",
  waiting: "‖",
  idle: "○",
};

export function useSetting(): { say: Say; live?: LiveParts } {
  return useContext(Setting);
}

/** The time, each second. In a file it is undefined, since it would soon be wrong. */
export function useNow(): number | undefined {
  const [now, setNow] = useState<number>();
  useEffect(() => {
    setNow(Date.now());
    const timer = setInterval(() => setNow(Date.now()), 1_000);
    return () => clearInterval(timer);
  }, []);
  return now;
}

export function Badge({ tone, children }: { tone: Tone; children: ComponentChildren }): VNode {
  return (
    <span class={`badge ${tone}`}>
      <span aria-hidden="true">{SIGNS[tone]}</span> {children}
    </span>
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

export function Size({ added, removed }: { added: number; removed: number }): VNode {
  return (
    <span class="size">
      <ins>+{added}</ins> <del>−{removed}</del>
    </span>
  );
}

export function Checks({ checks }: { checks: CheckView[] }): VNode {
  const { say } = useSetting();
  const result = (passed?: boolean): VNode =>
    passed === undefined ? (
      <span class="result idle">– {say("doc.not-run")}</span>
    ) : (
      <span class={`result ${passed ? "good" : "bad"}`}>
        {passed ? `✓ ${say("doc.passed")}` : `✗ ${say("doc.failed")}`}
      </span>
    );
  return (
    <>
      {checks.map(({ name, before, after, remark, output }) => (
        <div class="check">
          <span class="change" title={say("page.before-after")}>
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

/** `attempt 2 · on build-2 · claude:opus`. */
export function sessionFacts({ role, attempt, who, where = "workspace" }: HeldSession, say: Say): string[] {
  return [attempt ? say("status.attempt", { attempt }) : say(`role.${role}`), placeName(where, say), who].filter(
    Boolean,
  );
}

export function LogLink({ seq }: { seq: number }): VNode | undefined {
  const { say, live } = useSetting();
  return (
    live && (
      <a href={live.logUrl(seq)} target="_blank">
        {say("page.log")}
      </a>
    )
  );
}

export function Sessions({ sessions }: { sessions: HeldSession[] }): VNode {
  const { say } = useSetting();
  const items = sessions.map((session) => {
    const time = session.usage.timeMs > 0 && formatDuration(session.usage.timeMs);
    return (
      <>
        {[...sessionFacts(session, say), time, session.trouble].filter(Boolean).join(" · ")}{" "}
        <LogLink seq={session.seq} />
      </>
    );
  });
  return <List items={items} />;
}
