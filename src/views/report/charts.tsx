import type { VNode } from "preact";
import { formatDuration, localTime } from "../../core/time.js";
import type { Report } from "./data.js";
import type { GraphLayout } from "./graph.js";
import { type Span, totalsOf } from "./history.js";
import { SIGNS, useSetting } from "./parts.js";
import type { TaskView } from "./task-data.js";

interface Row {
  ms: number;
  bars: { kind: Span["kind"]; left: number; right: number }[];
}

/** A row for each task, in the order of work, so that it reads the same with 3 tasks and with 300. */
export function Timeline({ report: { spans, tasks, refusals } }: { report: Report }): VNode {
  const { say } = useSetting();
  const { rows, end, isShortened } = rowsOf(spans);
  const percent = (ms: number): string => `${((100 * ms) / end).toFixed(2)}%`;
  return (
    <div class="card">
      <p class="legend">
        {totalsOf(spans).map(([kind, total]) => (
          <span>
            <i class={kind} /> {say(`page.span.${kind}`)} <small>{formatDuration(total)}</small>
          </span>
        ))}
        {isShortened && <small>{say("page.timeline.shortened")}</small>}
      </p>
      <div class="timeline scrolls" tabIndex={0}>
        {[...rows].map(([id, { ms, bars }]) => {
          const task = tasks.find((one) => one.id === id);
          const refused = id ? refusals.filter((refusal) => refusal.task === id).length : 0;
          return (
            <>
              <span title={task?.title}>
                {task && <b class={`result ${task.tone}`}>{SIGNS[task.tone]}</b>} {id || say("page.timeline.other")}
              </span>
              <div class="lane">
                {bars.map(({ kind, left, right }) => (
                  <i class={kind} style={{ left: percent(left), width: percent(right - left) }} />
                ))}
              </div>
              <small>
                {refused > 0 && <del title={say("page.title.refusals")}>✗{refused}</del>} {formatDuration(ms)}
              </small>
            </>
          );
        })}
      </div>
      <small class="key">
        <span>{localTime(spans[0]!.from)}</span>
        <span>{localTime(spans.at(-1)!.from + spans.at(-1)!.ms)}</span>
      </small>
    </div>
  );
}

function rowsOf(spans: Span[]): { rows: Map<string, Row>; end: number; isShortened: boolean } {
  const longestPause = spans.reduce((sum, { kind, ms }) => sum + (kind === "paused" ? 0 : ms), 1) / 10;
  const rows = new Map<string, Row>();
  let end = 0;
  for (const { kind, tasks, ms } of spans) {
    const left = end;
    end += kind === "paused" ? Math.min(ms, longestPause) : ms;
    for (const id of tasks) {
      const row = rows.get(id) ?? { ms: 0, bars: [] };
      const last = row.bars.at(-1);
      if (last?.kind === kind && last.right === left) last.right = end;
      else row.bars.push({ kind, left, right: end });
      rows.set(id, { ...row, ms: row.ms + ms });
    }
  }
  return { rows, end, isShortened: spans.some(({ kind, ms }) => kind === "paused" && ms > longestPause) };
}

export function Graph({ graph, tasks }: { graph: GraphLayout; tasks: TaskView[] }): VNode {
  return (
    <div class="card scrolls tall" tabIndex={0}>
      <div class="graph" style={{ width: `${graph.width}px`, height: `${graph.height}px` }}>
        <svg width={graph.width} height={graph.height} aria-hidden="true">
          <path d={graph.edges.join("")} />
        </svg>
        {graph.boxes.map(({ index, x, y, width, height }) => {
          const { tone, id, title } = tasks[index]!;
          const style = `left:${x}px;top:${y}px;width:${width}px;height:${height}px`;
          return (
            <a class={tone} href={`#task-${index}`} style={style} title={title} tabIndex={-1}>
              <b>
                {SIGNS[tone]} {id}
              </b>{" "}
              {title}
            </a>
          );
        })}
      </div>
    </div>
  );
}
