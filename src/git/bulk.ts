import { dirname, extname } from "node:path";

export interface BulkLimit {
  bytes: number;
  files: number;
}

/** Past this the user is warned, and past the next new files stay out of checkpoints. */
export const WARNED_OVER: BulkLimit = { bytes: 10_000_000, files: 1_000 };
export const LEFT_OUT_OVER: BulkLimit = { bytes: 50_000_000, files: 10_000 };

export interface NewFile {
  path: string;
  bytes: number;
}

/**
 * The new files that are too large or too many, by the name of their group: a file, a new folder (`out/`), or the files
 * of one type in an older folder (`src/*.tmp`). The deepest group goes first, so that the work beside it stays.
 */
export function bulkAmong(files: NewFile[], saved: Set<string>, limit: BulkLimit): Map<string, string[]> {
  const older = new Set([".", ...[...saved].flatMap(foldersAbove)]);
  const groups = new Map<string, { depth: number; paths: string[] }>();
  for (const { path } of files.length > limit.files ? files : []) {
    for (const [depth, folder] of [".", ...foldersAbove(path).reverse()].entries()) {
      const name = older.has(folder) ? `${folder}/*${extname(path).replace(/^\.\d+$/, "")}` : `${folder}/`;
      if (!groups.has(name)) groups.set(name, { depth, paths: [] });
      groups.get(name)!.paths.push(path);
    }
  }
  const bulk = new Map<string, string[]>();
  const taken = new Set<string>();
  for (const [name, { paths }] of [...groups].sort(([, one], [, other]) => other.depth - one.depth)) {
    const rest = paths.filter((path) => !taken.has(path));
    if (rest.length <= limit.files) continue;
    bulk.set(name.replace(/^\.\//, ""), rest);
    for (const path of rest) taken.add(path);
  }
  for (const { path, bytes } of files) if (bytes > limit.bytes && !taken.has(path)) bulk.set(path, [path]);
  return bulk;
}

/** The nearest first. */
export function foldersAbove(path: string): string[] {
  const folder = dirname(path);
  return folder === "." ? [] : [folder, ...foldersAbove(folder)];
}
