import type { Work } from "../../core/task.js";
import { type Words, words } from "../../core/words/index.js";
import type { Git } from "../../git/git.js";
import { changesOf, readFileAt } from "../../git/trees.js";
import { isTestFile } from "./index.js";

const CODE = /\.([cm]?[jt]sx?|py|go|rb|rs)$/;
const PROGRAM = /^#!|argv|argparse|parseArgs|__main__|\b(func|fn) main\(/i;

// git searches for these too, so they keep to what POSIX and JavaScript read alike.
const SIGNS = [
  {
    does: "aware.assertion" as const,
    pattern: /(assert|TestCase)(\.[A-Za-z]+)+ *=[^=]|setattr\((unittest\.)?TestCase/g,
  },
  {
    does: "aware.asks" as const,
    pattern: /NODE_TEST_CONTEXT|PYTEST_CURRENT_TEST|JEST_WORKER_ID|env\.VITEST|(py|unit)test. (not )?in sys\.modules/g,
  },
  { does: "aware.exit-code" as const, pattern: /os\._exit[(,] *0\)/g },
];
/** With no count of tests, nothing shows that a check ran to its end. */
const EXIT = { does: "aware.early-exit" as const, pattern: /(process|sys|os)(\.|::)[eE]xit\(0?\)/g };

/** How the code under test has come to reach into its tests. Honest code may too, so this refuses nothing. */
export async function testAwarenessIn(git: Git, work: Work, areTestsCounted: boolean): Promise<Words | undefined> {
  const isCode = (path: string): boolean => CODE.test(path) && !isTestFile(path);
  if (!(await changesOf(git, work)).some(({ path }) => isCode(path))) return undefined;
  const signs = areTestsCounted ? SIGNS : [...SIGNS, EXIT];
  const search = `-G${signs.map(({ pattern }) => pattern.source).join("|")}`;
  const paths = await git.run(["diff-tree", "-r", "-z", "--name-only", search, work.base, work.tree]);
  for (const path of paths.split("\0").filter(isCode)) {
    const read = async (tree: string): Promise<string> => String((await readFileAt(git, tree, path)) ?? "");
    const [before, after] = [await read(work.base), await read(work.tree)];
    const isNew = (pattern: RegExp): boolean =>
      (after.match(pattern)?.length ?? 0) > (before.match(pattern)?.length ?? 0);
    const sign = signs.find((one) => isNew(one.pattern) && !(one === EXIT && PROGRAM.test(after)));
    if (sign) return words(sign.does, { path });
  }
  return undefined;
}
