import type { Work } from "../core/task.js";
import type { Git } from "../git/git.js";
import { readFileAt } from "../git/trees.js";

/** Whole statements of JavaScript and Python, which may span lines. */
const IMPORTS =
  /\bimport\s[^;"'()]*?\bfrom\s*["'][^"']+["']|\b(?:const|let|var)\s[^=;]*=\s*require\([^)]*\)|^[ \t]*from \S+ import (?:\([^)]*\)|.*)|^[ \t]*import [\w., ]+$/gm;
const OF_A_RUNNER = /\b(assert|test|chai|ava|vitest|jest|mocha|tape)\b["'/]|^\s*(from|import) (py|unit)test\b/;
const NO_NAME = new Set("import from as const let var require type default await".split(" "));

/**
 * A file that does not load fails all of its tests at once, old and empty ones too. So only new tests count, and
 * only if their file uses something that it newly imports.
 */
export async function newTestsAmong(tests: string[], git: Git, work: Work, files: string[]): Promise<string[]> {
  const found = new Set<string>();
  for (const file of files) {
    const read = async (tree: string): Promise<string> => String((await readFileAt(git, tree, file)) ?? "");
    const [before, after] = [await read(work.base), await read(work.tree)];
    if (!usesNewImports(before, after)) continue;
    const oldLines = new Set(before.split("\n"));
    const added = after
      .split("\n")
      .filter((line) => !oldLines.has(line))
      .join("\n")
      .replaceAll("\\", "");
    for (const name of tests) if (added.includes(titleOf(name)) || (!before && name.startsWith(file))) found.add(name);
  }
  return [...found];
}

/** Also true of a file that imports nothing new. */
export function usesNewImports(before: string, after: string): boolean {
  const importedBy = (text: string): string[] =>
    (text.match(IMPORTS) ?? []).flatMap((one) =>
      OF_A_RUNNER.test(one) ? [] : namesIn(one.replace(/^\s*from \S+/, "")),
    );
  const old = new Set([...importedBy(before), ...NO_NAME]);
  const fresh = new Set(importedBy(after).filter((name) => !old.has(name)));
  return fresh.size === 0 || namesIn(after.replace(IMPORTS, "")).some((name) => fresh.has(name));
}

function namesIn(code: string): string[] {
  return code.replace(/(["'])(?:\\.|(?!\1).)*\1|(?:\/\/|# ).*/g, "").match(/[\p{L}_$][\p{L}\d_$]*/gu) ?? [];
}

/** unittest joins its names with dots, which a title in JavaScript may hold too. */
function titleOf(name: string): string {
  const bare = name.replace(/\[.*\]$/, "");
  return bare.split(/ > |::/.test(bare) ? / > |::/ : ".").at(-1)!;
}
