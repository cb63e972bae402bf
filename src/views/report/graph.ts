import { graphlib, layout } from "@dagrejs/dagre";
import type { Task } from "../../core/task.js";

export interface GraphLayout {
  width: number;
  height: number;
  /** Each task that has or is a dependency, by its place in the run's list. */
  boxes: { index: number; x: number; y: number; width: number; height: number }[];
  /** An SVG path for each dependency. */
  edges: string[];
}

type Node = Pick<Task, "id" | "dependsOn">;
type Point = { x: number; y: number };

const BOX = { width: 180, height: 32 };
/** This many columns fit the page. */
const COLUMNS = 4;

let last: { shape: string; graph: GraphLayout } | undefined;

/** A live page asks again and again, and a plan seldom changes. */
export function graphOf(tasks: Node[]): GraphLayout | undefined {
  if (tasks.every(({ dependsOn }) => dependsOn.length === 0)) return undefined;
  const shape = JSON.stringify(tasks.map(({ id, dependsOn }) => [id, dependsOn]));
  if (last?.shape !== shape) last = { shape, graph: layOut(tasks) };
  return last.graph;
}

function layOut(tasks: Node[]): GraphLayout {
  const { links, depth } = directLinks(tasks);
  const nodes = [...new Set(links.flat())].sort((one, other) => one - other);
  // The longer side runs down the page.
  const isDown = depth > COLUMNS && depth * depth > nodes.length;
  const graph = new graphlib.Graph().setGraph({
    rankdir: isDown ? "TB" : "LR",
    nodesep: 12,
    edgesep: 8,
    ranksep: isDown ? 28 : 64,
  });
  for (const index of nodes) graph.setNode(`${index}`, { ...BOX });
  for (const [from, to] of links) graph.setEdge(`${from}`, `${to}`, {});
  layout(graph);
  const boxes = nodes.map((index) => {
    const { x, y } = graph.node(`${index}`);
    return { index, x: x - BOX.width / 2, y: y - BOX.height / 2, ...BOX };
  });
  const edges = graph.edges().map((edge) => {
    // Every other point lies in a row of boxes, in a gap that the layout keeps free for this edge.
    const gaps = (graph.edge(edge).points as Point[]).slice(1, -1).filter((_, index) => index % 2 === 1);
    return pathThrough([graph.node(edge.v), ...gaps, graph.node(edge.w)], isDown);
  });
  const { width = 0, height = 0 } = graph.graph();
  return { width, height, boxes, edges };
}

/** It crosses each row of boxes straight, and bends only between rows, so it passes behind none. */
function pathThrough(centres: Point[], isDown: boolean): string {
  const half = (isDown ? BOX.height : BOX.width) / 2;
  const along = ({ x, y }: Point): number => (isDown ? y : x);
  const at = ({ x, y }: Point, far: number): string => (isDown ? [x, far] : [far, y]).map(Math.round).join(" ");
  const steps = centres.slice(1).map((to, index) => {
    const from = centres[index]!;
    const middle = (along(from) + along(to)) / 2;
    return `${at(from, along(from) + half)}C${at(from, middle)} ${at(to, middle)} ${at(to, along(to) - half)}`;
  });
  return `M${steps.join("L")}`;
}

/** The dependencies that no others imply, as pairs of places in the list, and the length of the longest chain. */
function directLinks(tasks: Node[]): { links: [number, number][]; depth: number } {
  const places = new Map(tasks.map(({ id }, index) => [id, index]));
  const needs = tasks.map(({ dependsOn }) => dependsOn.flatMap((id) => places.get(id) ?? []));
  const found: { above: Set<number>; depth: number }[] = [];
  const visit = (index: number): (typeof found)[number] => {
    if (found[index]) return found[index];
    const own = (found[index] = { above: new Set(needs[index]), depth: 1 });
    for (const { above, depth } of needs[index]!.map(visit)) {
      for (const other of above) own.above.add(other);
      own.depth = Math.max(own.depth, depth + 1);
    }
    return own;
  };
  const links = needs.flatMap((all, to) =>
    all
      .filter((from) => !all.some((other) => visit(other).above.has(from)))
      .map((from): [number, number] => [from, to]),
  );
  return { links, depth: Math.max(...tasks.map((_, index) => visit(index).depth)) };
}
