import picomatch from "picomatch";
import type { Work } from "../../core/task.js";
import type { Git } from "../../git/git.js";
import { type Change, changesOf, readFileAt, withChanges } from "../../git/trees.js";
import { baselineEdits } from "./index.js";

/** What belongs to the test baseline besides the usual test files, and what the work has leave to change. */
export interface GuardTerms {
  commands: string[];
  mayEdit: (path: string) => boolean;
  protect?: (path: string) => boolean;
  ci?: boolean;
}

/** What some work did to the test baseline in `work.base`, and the trees in which that is undone. */
export interface Originals {
  /** Files of the test baseline that were changed or deleted, and runner settings that were added. */
  edited: string[];
  newTests: string[];
  mayDefineChecks: string[];
  /** The work with the originals back. */
  restored(): Promise<string>;
  /** The same without the new tests, and without these files. */
  alone(others?: string[]): Promise<string>;
}

export async function originalsOf(
  git: Git,
  work: Work,
  { commands, protect, ci }: Omit<GuardTerms, "mayEdit">,
  isExempt: (path: string) => boolean = () => false,
): Promise<Originals> {
  const changes = (await changesOf(git, work)).filter(({ path }) => !isExempt(path));
  const read = (side: "before" | "after", path: string): Promise<Buffer | undefined> =>
    readFileAt(git, side === "before" ? work.base : work.tree, path);
  const { restore, newTests, mayDefineChecks } = await baselineEdits({ changes, commands, protect, ci, read });
  const restoreAll = async (): Promise<string> => {
    const undone: Change[] = [];
    for (const { path, content } of restore) {
      const { modeBefore, status } = changes.find((change) => change.path === path)!;
      const blob = content && (await git.run(["hash-object", "-w", "--stdin"], { input: content }));
      undone.push(
        blob
          ? { ...deletion(path, work), blob, mode: status === "added" ? "100644" : modeBefore }
          : deletion(path, work),
      );
    }
    return withChanges(git, work.tree, undone);
  };
  let restoredTree: Promise<string> | undefined;
  const restored = (): Promise<string> => (restoredTree ??= restoreAll());
  const alone = async (others: string[] = []): Promise<string> =>
    withChanges(
      git,
      await restored(),
      [...newTests, ...others].map((path) => deletion(path, work)),
    );
  return { edited: restore.map(({ path }) => path), newTests, mayDefineChecks, restored, alone };
}

/** A folder stands for all that is in it, and a bare pattern such as `*.snap` matches at any depth. */
export function matcherOf(globs: string[]): (path: string) => boolean {
  const cleaned = globs.map((glob) => glob.replace(/^\.\//, "").replace(/\/+$/, "")).filter(Boolean);
  const patterns = cleaned.flatMap((glob) => [glob, `${glob}/**`, ...(/^\*[^/]*$/.test(glob) ? [`**/${glob}`] : [])]);
  const matches = picomatch(patterns, { dot: true });
  return (path) => cleaned.includes(path) || matches(path);
}

function deletion(path: string, { tree }: Work): Change {
  const none = "0".repeat(tree.length);
  return { path, status: "deleted", mode: "0", modeBefore: "0", blob: none, blobBefore: none };
}
