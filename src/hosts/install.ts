import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { programOf } from "../agents/spec.js";
import { LongRunError, messageOf } from "../core/errors.js";
import { english, type Say, type Words, words } from "../core/words/index.js";
import { refuseAgents } from "../engine/open.js";
import type { Workspace } from "../store/workspace.js";
import { findProgram } from "../system/programs.js";
import { replaceUserFile, sweep } from "../system/user-file.js";
import type { Entry } from "./entry.js";
import { entriesOf, HOSTS, type HostName, type Setting } from "./hosts.js";
import type { Launcher } from "./kit.js";
import { hasPlugin } from "./plugin.js";
import * as files from "./settings-files.js";

export interface InstallRequest {
  /** With none: for `install` every host that is found, for `uninstall` all. */
  hosts: HostName[];
  project?: boolean;
  dryRun?: boolean;
  /** For the problems and the advice. */
  say?: Say;
}

interface Change {
  path: string;
  action: "create" | "update" | "remove";
}

export interface HostChanges {
  host: HostName;
  title: string;
  changes: Change[];
  /** Each names a file that was left untouched, and why. */
  problems: string[];
  advice?: string;
}

/** A file as it is and as it should be; `undefined` is no file. */
export interface Edit {
  entry: Entry;
  before?: string;
  after?: string;
  problem?: Words;
}

export const HOST_NAMES = Object.keys(HOSTS) as HostName[];

/** Puts LongRun's skills, hooks and MCP entry into each host's settings, or brings them up to date. */
export function install(
  workspace: Workspace,
  { hosts, project, dryRun, say = english }: InstallRequest,
): HostChanges[] {
  refuseAgents(workspace, "change a host's settings");
  const wanted = hosts.length > 0 ? hosts : HOST_NAMES.filter((name) => isFound(name, workspace.env));
  if (wanted.length === 0)
    throw new LongRunError("missing-prerequisite", words("install.no-host", { hosts: HOST_NAMES }));
  const setting = settingOf(workspace, project);
  const names = new Set(wanted.flatMap((host) => [host, HOSTS[host].reads ?? host]));
  return [...names].map((host) => {
    // Beside the plugin every hook would run twice, so only a host that is named gets both.
    const plugin = hasPlugin(host, workspace);
    const edits = plugin && !hosts.includes(host) ? [] : editsOf(host, setting, installed);
    if (!dryRun) {
      noteForUninstall(ledgerPathOf(workspace, project), edits.filter(isChange));
      carryOut(edits);
    }
    const advice =
      plugin && edits.length > 0
        ? words("host.twice", { uninstall: commandFor("uninstall", host, project) })
        : HOSTS[host].advice?.(setting);
    return { ...changesOf(host, edits, say), advice: advice && say.text(advice) };
  });
}

/** A file as `install` leaves it. */
export function installed(entry: Entry, text: string | undefined): string | undefined {
  return files.withEntry(entry, text) || undefined;
}

export function commandFor(verb: string, host: HostName, project?: boolean): string {
  return `longrun ${verb} ${host}${project ? " --project" : ""}`;
}

export function isFound(host: HostName, env: NodeJS.ProcessEnv): boolean {
  return existsSync(HOSTS[host].home(env)) || isOnPath(host, env);
}

export function isOnPath(host: HostName, env: NodeJS.ProcessEnv): boolean {
  return Boolean(host === "vscode" ? findProgram("code", env) : programOf(host, env));
}

/** Any part of it, of any version. */
export function isInstalled(host: HostName, setting: Setting): boolean {
  return editsOf(host, setting, (entry, text) => text && files.withoutEntry(entry, text)).some(isChange);
}

/** There, a project's settings would be the user's. */
export function isHomeFolder({ env, root }: Workspace): boolean {
  const home = env.HOME || homedir();
  return existsSync(home) && realpathSync(home) === root;
}

export function settingOf(workspace: Workspace, project = false): Setting {
  const { env, root } = workspace;
  if (project && isHomeFolder(workspace))
    throw new LongRunError("bad-input", words("install.home-is-no-project", { root }));
  // The build leaves every chunk beside the command's script.
  const launcher: Launcher = [process.execPath, join(import.meta.dirname, "longrun.js")];
  return { env, launcher, project: project ? root : undefined };
}

export function ledgerPathOf({ home, isRepository, privateDir, stateDir }: Workspace, project = false): string {
  return join(project ? (isRepository ? privateDir : stateDir) : home, "installed.json");
}

export function editsOf(
  host: HostName,
  setting: Setting,
  change: (entry: Entry, text: string | undefined) => string | undefined,
): Edit[] {
  return entriesOf(host, setting).map((entry) => {
    try {
      const before = files.readSettings(entry.path);
      return { entry, before, after: change(entry, before) };
    } catch (error) {
      return { entry, problem: problemWith(entry, error) };
    }
  });
}

export function carryOut(edits: Edit[]): void {
  for (const edit of edits.filter(({ problem }) => !problem)) {
    try {
      sweep(edit.entry.path);
      if (!isChange(edit)) continue;
      if (edit.after === undefined) files.removeSettings(edit.entry.path);
      else replaceUserFile(edit.entry.path, edit.after);
    } catch (error) {
      edit.problem = problemWith(edit.entry, error);
    }
  }
}

export function changesOf(host: HostName, edits: Edit[], say: Say = english): HostChanges {
  const changes = edits.filter(isChange).map(
    ({ entry: { path }, before, after }): Change => ({
      path,
      action: before === undefined ? "create" : after === undefined ? "remove" : "update",
    }),
  );
  const problems = edits.flatMap(({ problem }) => (problem ? say.text(problem) : []));
  return { host, title: HOSTS[host].title, changes, problems };
}

function problemWith({ path }: Entry, error: unknown): Words {
  return words("install.untouched", { path, why: error instanceof LongRunError ? error.words : messageOf(error) });
}

function isChange({ before, after, problem }: Edit): boolean {
  return !problem && before !== after;
}

function noteForUninstall(path: string, edits: Edit[]): void {
  if (edits.length === 0) return;
  const { folders, originals } = files.readLedger(path);
  for (const { entry, before, after } of edits) {
    const isFirst = before === undefined || files.withoutEntry(entry, before) === before;
    if (isFirst) delete originals[entry.path];
    if (isFirst && before !== undefined && files.withoutEntry(entry, after!) !== before) originals[entry.path] = before;
  }
  const made = [path, ...edits.map(({ entry }) => entry.path)].flatMap(files.missingFolders);
  sweep(path);
  files.writeLedger(path, { folders: [...new Set([...folders, ...made])], originals });
}
