import type { VNode } from "preact";
import { useContext } from "preact/hooks";
import { formatDuration } from "../core/time.js";
import type { Pane } from "../views/report/panes.js";
import { LogLink, Prose, sessionFacts, useNow, useSetting } from "../views/report/parts.js";
import { ShownContext } from "./shown.js";

/** It keeps its height between two sessions, so that the page below it does not jump. */
export function Panes(): VNode | null {
  const { say } = useSetting();
  const { panes, view, lost } = useContext(ShownContext);
  if (lost || (panes.length === 0 && (view.state !== "running" || view.report?.wait))) return null;
  return (
    <section id="now">
      <h2>{say("page.title.now")}</h2>
      <div class="panes">
        {panes.map((pane) => (
          <Output key={pane.session?.seq ?? `${pane.startedAt} ${pane.title}`} {...pane} />
        ))}
        {panes.length === 0 && <p class="card pane between">{say("page.now.between")}</p>}
      </div>
    </section>
  );
}

function Output({ session, title, startedAt, lines }: Pane): VNode {
  const { say } = useSetting();
  const elapsedMs = (useNow() ?? startedAt) - startedAt;
  const [role, ...facts] = session ? sessionFacts(session, say) : [say("page.now.check")];
  return (
    <div class="card pane">
      <p>
        <i class="pulse" />
        <span class="title">
          <b>{session?.task ?? role}</b> {session ? <Prose text={title} /> : <code>{title}</code>}
        </span>
        <small>{[...(session?.task ? [role] : []), ...facts].join(" · ")}</small>
        <time>{formatDuration(Math.max(1_000, elapsedMs))}</time>
        {session && <LogLink seq={session.seq} />}
      </p>
      <div class="stream" tabIndex={0}>
        <div>
          {lines.map(({ kind, name, text }) => (
            <p class={kind}>
              {name && <b>{name} </b>}
              {text}
            </p>
          ))}
          {lines.length === 0 && <small>{say("page.now.silent")}</small>}
        </div>
      </div>
    </div>
  );
}
