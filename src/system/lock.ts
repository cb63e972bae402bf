import { closeSync, existsSync, openSync } from "node:fs";
import { dirname } from "node:path";
import native from "fs-native-extensions";
import { ensureFolder } from "./files.js";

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
export function tryLock(path: string): number | undefined {
  const fd = openLockFile(path);
  if (native.tryLock(fd)) return fd;
  closeSync(fd);
  return undefined;
}

/** It writes nothing, so it answers on a read-only disk too. */
export function isLocked(path: string): boolean {
  if (!existsSync(path)) return false;
  const fd = openSync(path, "r");
  try {
    return !native.tryLock(fd, { shared: true });
  } finally {
    closeSync(fd);
  }
}

/** Makes the lock's own folder, but none above it: that would build a ghost of a workspace that has been moved. */
function openLockFile(path: string): number {
  ensureFolder(dirname(path));
  return openSync(path, "a+");
}
