import { expect, test } from "vitest";
import { graphOf } from "../../../src/views/report/graph.js";

const plan = (count, after) =>
  Array.from({ length: count }, (_, n) => ({
    id: `t${n}`,
    dependsOn: after(n).flatMap((at) => (at >= 0 ? `t${at}` : [])),
  }));

/** Points along a path of curves, each joined to the next by a straight line. */
function pointsOn(path) {
  const curves = path
    .slice(1)
    .split("L")
    .map((part) => part.split(/[ C]/).map(Number));
  return curves.flatMap((c, index) =>
    Array.from({ length: 19 }, (_, step) => (step + 1) / 20).flatMap((t) => {
      const curve = (at) =>
        (1 - t) ** 3 * c[at] + 3 * t * (1 - t) * ((1 - t) * c[at + 2] + t * c[at + 4]) + t ** 3 * c[at + 6];
      const line = (at) => (1 - t) * c[at + 6] + t * curves[index + 1][at];
      return [[curve(0), curve(1)], ...(curves[index + 1] ? [[line(0), line(1)]] : [])];
    }),
  );
}

test.each([
  ["deep, with long edges", plan(60, (n) => [n - 3, n % 7 ? -1 : n - 20])],
  ["wide", plan(40, (n) => (n === 39 ? [1, 20, 38] : n === 38 ? [7] : [n ? 0 : -1]))],
])("no edge passes behind a box: %s", (_, tasks) => {
  const { boxes, edges } = graphOf(tasks);
  const isCovered = ([px, py]) =>
    boxes.some(({ x, y, width, height }) => px > x + 1 && px < x + width - 1 && py > y + 1 && py < y + height - 1);
  expect(boxes).toHaveLength(tasks.length);
  expect(edges.flatMap(pointsOn).filter(isCovered)).toEqual([]);
});

test("a dependency that others imply is not drawn, and a plan with none has no graph", () => {
  expect(graphOf(plan(30, (n) => Array.from({ length: n }, (_, at) => at))).edges).toHaveLength(29);
  expect(graphOf(plan(3, () => []))).toBeUndefined();
});

test("phases that wait for one another stay as wide as one phase", () => {
  const { width, edges } = graphOf(plan(300, (n) => Array.from({ length: 10 }, (_, at) => n - (n % 10) - 10 + at)));
  expect([width < 1_300, edges.length]).toEqual([true, 29 * 21]);
});
