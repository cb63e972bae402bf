import { expect, test } from "vitest";
import { bulkAmong } from "../../src/git/bulk.js";
import { treesNamedIn } from "../../src/git/held-trees.js";
import { isRealEnv } from "../../src/git/ignore-rules.js";

test.each([
  [true, [".env", "api/.env.local", ".env.production", ".env-staging", ".envrc", ".env.dist.local"]],
  [false, [".env.example", "api/.env.sample", ".env.local.template", ".env.dist", ".environment.ts", "env.js"]],
])("a real .env: %s", (isReal, paths) => {
  expect(paths.filter((path) => isRealEnv(path) !== isReal)).toEqual([]);
});

test.each([
  ["the deepest new folder", ["app/main.js", "app/cache/1", "app/cache/2", "app/cache/3"], ["app/cache/"]],
  ["a new folder with small ones in it", ["out/a/1", "out/b/1", "out/c/1"], ["out/"]],
  ["one type of file in an old folder", ["src/new.js", "src/1.tmp", "src/2.tmp", "src/3.tmp"], ["src/*.tmp"]],
  ["a large file", ["src/new.js", "large"], ["large"]],
  ["nothing at the limit", ["out/1", "out/2", "src/new.js"], []],
])("too much: %s", (_, paths, names) => {
  const files = paths.map((path) => ({ path, bytes: path === "large" ? 11 : 10 }));
  expect([...bulkAmong(files, new Set(["src/old.js"]), { bytes: 10, files: 2 }).keys()]).toEqual(names);
});

test("trees are found at any depth and in lists, and a branch or a commit is none", () => {
  const [one, two, three] = ["1".repeat(40), "2".repeat(64), "3".repeat(40)];
  const state = { tasks: [{ openWork: { base: one }, seen: [two] }], ownBranch: { from: "main" }, head: three };
  expect(treesNamedIn(JSON.stringify(state))).toEqual([one, two]);
});
