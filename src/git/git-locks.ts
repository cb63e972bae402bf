import { rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { commonDirOf, type Workspace } from "../store/workspace.js";
import { systemClock } from "../system/clock.js";
import { filesIn, namesIn, stampOf } from "../system/files.js";
import { withLock } from "../system/lock.js";

// Git's locks are files, which a killed git leaves behind. LongRun removes its own, and never one of the user's.

/** A live git holds a ref's lock for an instant. */
const PATIENCE_MS = 1_000;
/** The user's `git commit -a` holds the index for as long as their editor is open. Ours takes it at once or not at all. */
const INDEX_TAKEN_WITHIN_MS = 10_000;

/** For git commands that change the user's index or refs. A note of when they began stays if we are killed. */
export function withGitLocks<T>(workspace: Workspace, work: () => Promise<T>): Promise<T> {
  const note = noteOf(workspace);
  return withLock(`${note}.lock`, async () => {
    await removeLocksSince(timeOf(note), workspace.gitDir);
    writeFileSync(note, "");
    try {
      return await work();
    } finally {
      rmSync(note, { force: true });
    }
  });
}

/** Removes the locks of such a command that was killed. */
export async function clearGitLocks(workspace: Workspace): Promise<void> {
  if (timeOf(noteOf(workspace)) !== undefined) await withGitLocks(workspace, async () => {});
}

async function removeLocksSince(began: number | undefined, gitDir: string): Promise<void> {
  if (began === undefined) return;
  const common = commonDirOf(gitDir);
  const isOurs = (lock: string): boolean => {
    const afterMs = (timeOf(lock) ?? 0) - began;
    return afterMs >= 0 && (lock !== join(gitDir, "index.lock") || afterMs < INDEX_TAKEN_WITHIN_MS);
  };
  const locks = [
    ...namesIn(gitDir).map((name) => join(gitDir, name)),
    join(common, "packed-refs.lock"),
    ...["refs", "reftable"].flatMap((folder) => filesIn(join(common, folder))),
  ].filter((path) => path.endsWith(".lock") && isOurs(path));
  const stamps = locks.map(stampOf);
  if (locks.length > 0) await systemClock.sleep(PATIENCE_MS);
  for (const lock of locks.filter((path, index) => stampOf(path) === stamps[index])) rmSync(lock, { force: true });
}

function noteOf({ privateDir }: Workspace): string {
  return join(privateDir, "git-at-work");
}

function timeOf(path: string): number | undefined {
  return statSync(path, { throwIfNoEntry: false })?.mtimeMs;
}
