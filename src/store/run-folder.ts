import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { LongRunError } from "../core/errors.js";
import { FORMAT_VERSION } from "../core/queries.js";
import type { RunState } from "../core/state.js";
import { upgraded } from "../core/upgrade.js";
import { words } from "../core/words/index.js";
import { bytesIfThere, namesIn, readIfThere } from "../system/files.js";
import { RunSecrets } from "./run-secrets.js";
import type { Workspace } from "./workspace.js";

export interface RunFolder {
  workspace: Workspace;
  id: string;
  dir: string;
  /** The last good copy of the files that a run cannot do without. */
  copyDir: string;
  archived: boolean;
}

/** Its name may be Chinese. A Unicode class would say that better, but takes a millisecond to compile. */
const RUN_ID = /^\d{8}-\d{6}-[\w\u0080-\uffff-]+$/;

export function runFolder(workspace: Workspace, id: string): RunFolder {
  const copyDir = join(copiesDir(workspace), id);
  const archived = existsSync(join(workspace.stateDir, "archive", id)) || existsSync(archivedCopy({ copyDir }));
  const dir = join(workspace.stateDir, archived ? "archive" : "runs", id);
  return { workspace, id, dir, copyDir, archived };
}

/** What brings an archived run's folder back after `git clean`. */
export function archivedCopy({ copyDir }: Pick<RunFolder, "copyDir">): string {
  return join(copyDir, "archived");
}

/** Oldest first, archived runs too. A run whose folder was cleaned away is still known by its copy. */
export function runFolders(workspace: Workspace): RunFolder[] {
  const places = [join(workspace.stateDir, "runs"), join(workspace.stateDir, "archive"), copiesDir(workspace)];
  const ids = [...new Set(places.flatMap(namesIn))].filter((id) => RUN_ID.test(id));
  return ids.sort().map((id) => runFolder(workspace, id));
}

/** A run by its id, its name, a unique prefix of its id, or `latest`. */
export function findRun(workspace: Workspace, wanted = "latest"): RunFolder {
  if (wanted === "latest") {
    const live = runFolders(workspace).filter((folder) => !folder.archived);
    const pointed = readIfThere(join(copiesDir(workspace), "latest-run-id"))?.trim();
    const latest = live.find((folder) => folder.id === pointed) ?? live.at(-1);
    if (latest) return latest;
    throw new LongRunError("not-found", words("find.no-run", { root: workspace.root }));
  }
  const fits = runsCalled(workspace, wanted);
  if (fits.length === 1) return fits[0]!;
  const runs = (fits.length > 0 ? fits : runFolders(workspace))
    .toReversed()
    .map((one) => `${one.id} (${nameOf(one) ?? "damaged"})`);
  throw new LongRunError("not-found", words(fits.length > 0 ? "find.several" : "find.unknown", { wanted, runs }));
}

export function runsCalled(workspace: Workspace, wanted: string): RunFolder[] {
  const all = runFolders(workspace);
  const named = (folder: RunFolder): boolean => nameOf(folder) === wanted.normalize();
  const searches = [
    () => all.filter((folder) => folder.id === wanted),
    () => all.filter((folder) => !folder.archived && named(folder)),
    () => all.filter(named),
    () => all.filter((folder) => wanted !== "" && folder.id.startsWith(wanted)),
  ];
  return searches.reduce<RunFolder[]>((found, search) => (found.length > 0 ? found : search()), []);
}

/** The state as LongRun last wrote it, if `status.json` still says the same. Otherwise the run has to be opened. */
export function peekState({ dir, copyDir }: RunFolder): RunState | undefined {
  const [status, copy] = [dir, copyDir].map((folder) => bytesIfThere(join(folder, "status.json")));
  if (!status || !copy?.equals(status)) return undefined;
  const state = parseJson(status.toString());
  return state?.formatVersion === FORMAT_VERSION ? upgraded(state) : undefined;
}

/** Unchecked: the caller knows who wrote the text, or validates it. */
export function parseJson(text: string | undefined): RunState | undefined {
  try {
    return JSON.parse(text?.trimStart() ?? "") ?? undefined;
  } catch {
    return undefined;
  }
}

export function copiesDir({ privateDir, root, stateDir, isRepository }: Workspace): string {
  const isUsual = !isRepository || stateDir === join(root, ".longrun");
  const key = encodeURIComponent(relative(root, stateDir)).slice(-200);
  return join(privateDir, isUsual ? "runs" : `runs-${key}`);
}

export function nameOf({ workspace, id, dir, copyDir }: RunFolder): string | undefined {
  const name = parseJson(readIfThere(join(copyDir, "status.json")) ?? readIfThere(join(dir, "status.json")))?.name;
  return name && new RunSecrets(workspace, id).revealed(name);
}
