import type { Work } from "../core/task.js";
import type { Git } from "./git.js";
import { transplant } from "./transplant.js";
import type { Change } from "./trees.js";

// Between attempts, the user may stage or commit a worker's half-done edits. Those are still not the user's own.

type Edit = Pick<Change, "blobBefore" | "blob">;

/** What each of these attempts did to a file that was there already, newest first. Git may have dropped old ones. */
export async function attemptedEdits(git: Git, attempts: Work[], path: string): Promise<Edit[]> {
  const input = attempts.map(({ base, tree }) => `${base}:${path}\0${tree}:${path}\0`).join("");
  const answers = await git.run(["cat-file", "-z", "--batch-check=%(objectname)"], { input });
  const blobs = [...answers.matchAll(/^(\w+)$| missing$/gm)].map(([, blob]) => blob);
  return attempts
    .flatMap((_, index) => {
      const [blobBefore, blob] = blobs.slice(2 * index);
      return blobBefore && blob && blobBefore !== blob ? { blobBefore, blob } : [];
    })
    .reverse();
}

/** The blob `onto`, with the accepted edit in place of the attempted one that it holds. Nothing if it holds none. */
export async function replaceAttempted(
  git: Git,
  onto: string,
  attempted: Edit[],
  accepted: Edit,
): Promise<string | undefined> {
  const apply = (blob: string, from: string, to: string): Promise<string | undefined> | string =>
    blob === from ? to : transplant(git, blob, from, to);
  for (const { blobBefore, blob } of attempted) {
    const without = await apply(onto, blob, blobBefore);
    const replaced = without && (await apply(without, accepted.blobBefore, accepted.blob));
    if (replaced) return replaced;
  }
  return undefined;
}
