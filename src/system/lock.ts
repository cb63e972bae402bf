import { closeSync, mkdirSync, openSync } from "node:fs";
import { dirname } from "node:path";
import native from "fs-native-extensions";

// The kernel frees these locks when their holder dies. A lock file is never deleted: a second holder
// would lock the new one.

// Each waiter takes a thread of Node's small pool, so callers in this process queue here first.
const queues = new Map<string, Promise<unknown>>();

export function withLock<T>(path: string, work: () => T | Promise<T>): Promise<T> {
  const turn = (queues.get(path) ?? Promise.resolve()).then(async () => {
    const fd = openLockFile(path);
    try {
      if (!native.tryLock(fd)) await native.waitForLock(fd);
      return await work();
    } finally {
      closeSync(fd);
    }
  });
  queues.set(
    path,
    turn.catch(() => {}),
  );
  return turn;
}

/** The descriptor that holds the lock until it is closed, or nothing if another has it. */
export function tryLock(path: string, shared = false): number | undefined {
  const fd = openLockFile(path);
  if (native.tryLock(fd, { shared })) return fd;
  closeSync(fd);
  return undefined;
}

export function isLocked(path: string): boolean {
  const fd = tryLock(path, true);
  if (fd !== undefined) closeSync(fd);
  return fd === undefined;
}

function openLockFile(path: string): number {
  mkdirSync(dirname(path), { recursive: true });
  return openSync(path, "a+");
}
