import type { VNode } from "preact";
import { formatDuration, localTime } from "../../core/time.js";
import type { TaskView } from "./data.js";
import type { Span } from "./history.js";
import { SIGNS, useSay } from "./parts.js";

const NODE = { width: 204, height: 34, across: 252, down: 46 };

/** The time spent on each kind of thing, for the kinds that occurred. */
export function totalsOf(spans: Span[]): [Span["kind"], number][] {
  const total = (kind: string): number => spans.reduce((sum, span) => sum + (span.kind === kind ? span.ms : 0), 0);
  const kinds = ["working", "checking", "waiting", "paused"] as const;
  return kinds.flatMap((kind) => (total(kind) > 0 ? [[kind, total(kind)]] : []));
}

export function Timeline({ spans }: { spans: Span[] }): VNode {
  const say = useSay();
  const longestPause = spans.reduce((sum, { kind, ms }) => sum + (kind === "paused" ? 0 : ms), 1) / 10;
  let end = 0;
  const placed = spans.map((span) => {
    const width = span.kind === "paused" ? Math.min(span.ms, longestPause) : span.ms;
    return { ...span, width, left: (end += width) - width };
  });
  const percent = (ms: number): string => `${((100 * ms) / end).toFixed(2)}%`;
  return (
    <div class="card timeline">
      {totalsOf(spans).map(([lane, total]) => (
        <>
          <span>
            {say(lane)} <small>{formatDuration(total)}</small>
          </span>
          <div class={`lane ${lane}`}>
            {placed
              .filter(({ kind }) => kind === lane)
              .map(({ left, width, label, ms, mark }) => (
                <i
                  class={mark}
                  style={{ left: percent(left), width: percent(width) }}
                  title={`${label} ${formatDuration(ms)}`}
                >
                  {lane !== "checking" && width > end / 25 && label}
                </i>
              ))}
          </div>
        </>
      ))}
      <small class="key">
        <span>{localTime(spans[0]!.from)}</span>
        <span>
          {say("timelineKey")}
          {placed.some(({ width, ms }) => width < ms) && say("semicolon") + say("pausesShort")}
        </span>
        <span>{localTime(spans.at(-1)!.from + spans.at(-1)!.ms)}</span>
      </small>
    </div>
  );
}

/** Each task stands one column to the right of the last that it depends on. */
export function Graph({ tasks }: { tasks: TaskView[] }): VNode {
  const places = layOut(tasks);
  const all = [...places.values()];
  const width = all.reduce((most, { x }) => Math.max(most, x), 0) + NODE.width;
  const height = all.reduce((most, { y }) => Math.max(most, y), 0) + NODE.height;
  const edges = all.flatMap((to) =>
    to.task.dependsOn.flatMap((id) => {
      const from = places.get(id);
      if (!from) return [];
      const [y1, y2, bend] = [from.y + NODE.height / 2, to.y + NODE.height / 2, to.x - (NODE.across - NODE.width) / 2];
      return `M${from.x + NODE.width} ${y1}H${2 * bend - to.x}C${bend} ${y1} ${bend} ${y2} ${to.x} ${y2}`;
    }),
  );
  return (
    <div class="card scrolls">
      <div class="graph" style={{ width: `${width}px`, height: `${height}px` }}>
        <svg width={width} height={height} aria-hidden="true">
          <path d={edges.join("")} />
        </svg>
        {all.map(({ task, index, x, y }) => (
          <a class={task.tone} href={`#task-${index}`} style={{ left: `${x}px`, top: `${y}px` }} title={task.title}>
            <b>
              {SIGNS[task.tone]} {task.id}
            </b>{" "}
            {task.title}
          </a>
        ))}
      </div>
    </div>
  );
}

function layOut(tasks: TaskView[]): Map<string, { task: TaskView; index: number; x: number; y: number }> {
  const places: ReturnType<typeof layOut> = new Map();
  const [ids, needed] = [new Set(tasks.map(({ id }) => id)), new Set(tasks.flatMap((task) => task.dependsOn))];
  let left = [...tasks.entries()].filter(([, task]) => task.dependsOn.length > 0 || needed.has(task.id));
  for (let x = 0; left.length > 0 && x < tasks.length * NODE.across; x += NODE.across) {
    const column = left.filter(([, task]) => task.dependsOn.every((id) => places.has(id) || !ids.has(id)));
    column.forEach(([index, task], row) => places.set(task.id, { task, index, x, y: row * NODE.down }));
    left = left.filter(([, task]) => !places.has(task.id));
  }
  return places;
}
