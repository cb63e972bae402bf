import { expect, test } from "vitest";
import { graphProblem } from "../../src/core/task-graph.js";

const graph = (...rows) => rows.map(([id, ...dependsOn]) => ({ id, dependsOn }));

test("a diamond is sound", () => {
  expect(graphProblem(graph(["d", "b", "c"], ["b", "a"], ["c", "a"], ["a"]))).toBeUndefined();
});

test.each([
  [graph(["a"], ["a"]), 'Two tasks have the id "a"'],
  [graph(["a", "z"]), '"a" depends on "z", which is unknown'],
  [graph(["a", "a"]), "cycle: a -> a."],
  [graph(["a", "b"], ["b", "c"], ["c", "b"]), "cycle: b -> c -> b."],
])("%j is refused", (tasks, message) => expect(graphProblem(tasks)).toContain(message));

test("a long chain is followed to its end", () => {
  const chain = Array.from({ length: 20_000 }, (_, index) => [`t${index}`, `t${index + 1}`]);
  expect(graphProblem(graph(...chain, ["t20000"]))).toBeUndefined();
  expect(graphProblem(graph(...chain, ["t20000", "t0"]))).toContain("t7 -> (19992 more) -> t20000 -> t0.");
});
