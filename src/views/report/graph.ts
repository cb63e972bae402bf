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

/** With more, each box is narrow, so that more of them are in view. */
const MANY_BOXES = 40;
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
  const { needs, depth } = directNeeds(tasks);
  const shown = [...tasks.keys()].filter(
    (index) => needs[index]!.length > 0 || needs.some((all) => all.includes(index)),
  );
  // The longer side runs down the page.
  const isDown = depth > COLUMNS && depth * depth > shown.length;
  const box = { width: shown.length > MANY_BOXES ? 110 : 180, height: 32 };
  const spacing = { nodesep: 12, edgesep: 8, ranksep: isDown ? 28 : 64 };
  const graph = new graphlib.Graph().setGraph({ rankdir: isDown ? "TB" : "LR", ranker: "tight-tree", ...spacing });
  for (const index of shown) graph.setNode(`${index}`, { ...box });
  // Tasks that wait for the same tasks, as a phase does for the last, share a junction: 10 + 10 edges, not 10 × 10.
  const keys = needs.map((all) => `after ${all.join()}`);
  const junctions = new Set(keys.filter((key, index) => needs[index]!.length > 1 && keys.indexOf(key) < index));
  for (const key of junctions) graph.setNode(key, { ...box, [isDown ? "width" : "height"]: 1 });
  for (const [index, key] of keys.entries()) {
    if (junctions.has(key)) graph.setEdge(key, `${index}`, {});
    for (const from of needs[index]!) graph.setEdge(`${from}`, junctions.has(key) ? key : `${index}`, {});
  }
  layout(graph);

  const routes: Point[][] = graph.edges().map((edge) => {
    // Every other point lies in a row of boxes, in a gap that the layout keeps free for this edge.
    const gaps = (graph.edge(edge).points as Point[]).slice(1, -1).filter((_, index) => index % 2 === 1);
    return [graph.node(edge.v), ...gaps, graph.node(edge.w)];
  });
  for (const key of junctions) routes.push([graph.node(key), graph.node(key)]);
  const boxes = shown.map((index) => {
    const { x, y } = graph.node(`${index}`);
    return { index, x: x - box.width / 2, y: y - box.height / 2, ...box };
  });
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    boxes,
    edges: routes.map((route) => pathThrough(route, isDown, isDown ? box.height : box.width)),
  };
}

/** It crosses each row of boxes straight, and bends only between rows, so it passes behind none. */
function pathThrough(centres: Point[], isDown: boolean, rowSize: number): string {
  const along = ({ x, y }: Point): number => (isDown ? y : x);
  const at = ({ x, y }: Point, far: number): string => (isDown ? [x, far] : [far, y]).map(Math.round).join(" ");
  const steps = centres.slice(1).map((to, index) => {
    const from = centres[index]!;
    const [start, end] = [along(from) + rowSize / 2, along(to) - rowSize / 2];
    return `${at(from, start)}C${at(from, (start + end) / 2)} ${at(to, (start + end) / 2)} ${at(to, end)}`;
  });
  return `M${steps.join("L")}`;
}

/** Each task's dependencies that its others do not imply, as places in the list, and the length of the longest chain. */
function directNeeds(tasks: Node[]): { needs: number[][]; depth: number } {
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
  return {
    needs: needs.map((all) => all.filter((one) => !all.some((other) => visit(other).above.has(one)))),
    depth: Math.max(...tasks.map((_, index) => visit(index).depth)),
  };
}
