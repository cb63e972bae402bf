import { accessSync, constants, lstatSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { type Words, words } from "../core/words/index.js";
import { type BulkLimit, bulkAmong, LEFT_OUT_OVER, type NewFile, WARNED_OVER } from "./bulk.js";
import { isRealEnv } from "./ignore-rules.js";

interface SortedFiles {
  /** What a snapshot takes. */
  taken: string[];
  /** What is too large or too many, by the name of its group. */
  bulk: Map<string, string[]>;
  notices: Words[];
}

/**
 * Sorts the files that are new to an index and that nothing ignores. `savedFiles` gives those that the run has saved
 * before, which are saved again whatever their size; before its first checkpoint it gives nothing.
 */
export async function sortNewFiles(
  dir: string,
  paths: string[],
  savedFiles: () => Promise<Set<string> | undefined>,
): Promise<SortedFiles> {
  const envFiles = paths.filter(isRealEnv);
  const files = paths.flatMap((path) => (isRealEnv(path) ? [] : (measured(dir, path) ?? [])));
  const isHeavy = files.length > WARNED_OVER.files || files.some(({ bytes }) => bytes > WARNED_OVER.bytes);
  const saved = isHeavy ? await savedFiles() : undefined;
  // At the start, a great many files are the project itself.
  const over = (limit: BulkLimit, among: NewFile[]): Map<string, string[]> =>
    bulkAmong(among, saved ?? new Set(), saved ? limit : { ...limit, files: Infinity });
  const unsaved = isHeavy ? files.filter(({ path }) => !saved?.has(path)) : [];
  const bulk = over(LEFT_OUT_OVER, unsaved);
  const leftOut = new Set([...bulk.values()].flat());
  const isTaken = ({ path }: NewFile): boolean => !leftOut.has(path);
  const heavy = saved ? [...over(WARNED_OVER, unsaved.filter(isTaken)).keys()] : [];
  const fields = (names: string[], { bytes, files }: BulkLimit) => ({ names, megabytes: bytes / 1e6, files });
  const notices = [
    envFiles.length > 0 && words("git.env-left-out", { files: envFiles }),
    heavy.length > 0 && words("git.bulk-saved", fields(heavy, WARNED_OVER)),
    bulk.size > 0 && words("git.bulk-left-out", fields([...bulk.keys()], LEFT_OUT_OVER)),
  ].filter((notice) => notice !== false);
  return { taken: files.filter(isTaken).map(({ path }) => path), bulk, notices };
}

/** Nothing for a file that cannot be read, or for the link by which a worktree borrows a file that is in no tree. */
function measured(dir: string, path: string): NewFile | undefined {
  const full = join(dir, path);
  const stats = lstatSync(full, { throwIfNoEntry: false });
  // A name that is not UTF-8 cannot be looked up from here, but git can add it.
  if (!stats) return { path, bytes: 0 };
  try {
    if (stats.isSymbolicLink()) return isBorrowed(readlinkSync(full), path) ? undefined : { path, bytes: 0 };
    accessSync(full, constants.R_OK);
    return { path, bytes: stats.size };
  } catch {
    return undefined;
  }
}

function isBorrowed(target: string, path: string): boolean {
  return target.startsWith("/") && target.endsWith(`/${path}`);
}
