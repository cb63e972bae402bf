import { dirname } from "node:path";
import { refuseAgents } from "../engine/open.js";
import type { Workspace } from "../store/workspace.js";
import { isInside } from "../system/files.js";
import { sweep } from "../system/user-file.js";
import type { Entry } from "./entry.js";
import { HOSTS } from "./hosts.js";
import {
  carryOut,
  changesOf,
  editsOf,
  HOST_NAMES,
  type HostChanges,
  type InstallRequest,
  isInstalled,
  isOnPath,
  ledgerPathOf,
  settingOf,
} from "./install.js";
import * as files from "./settings-files.js";

/** Takes LongRun out of each host's settings. A file that nobody has changed since is as it was, byte for byte. */
export function uninstall(workspace: Workspace, { hosts, project, dryRun, say }: InstallRequest): HostChanges[] {
  refuseAgents(workspace, "change a host's settings");
  const path = ledgerPathOf(workspace, project);
  const ledger = files.readLedger(path);
  const setting = settingOf(workspace, project);
  // What a host shares with another stays while that other's program is here to use it.
  const shared = hosts.flatMap((host) => HOSTS[host].reads ?? []).filter((host) => !isOnPath(host, workspace.env));
  const results = (hosts.length > 0 ? [...new Set([...hosts, ...shared])] : HOST_NAMES).map((host) => {
    const edits = editsOf(host, setting, (entry, text) => text && restored(entry, text, ledger.originals[entry.path]));
    if (!dryRun) carryOut(edits);
    for (const { entry } of edits.filter(({ problem }) => !problem)) delete ledger.originals[entry.path];
    return { host, edits };
  });
  if (!dryRun) {
    const skills = results
      .flatMap(({ edits }) => edits.map(({ entry }) => entry.path))
      .filter((one) => one.endsWith("SKILL.md"));
    files.removeEmpty(skills.map((skill) => dirname(skill)));
    const isNeeded = HOST_NAMES.some((host) => isInstalled(host, setting));
    closeLedger(path, { ...ledger, folders: files.removeEmpty(ledger.folders) }, isNeeded);
    // An install that was killed may have made this one, and no ledger yet.
    if (!project && !workspace.env.LONGRUN_HOME) files.removeEmpty([workspace.home]);
  }
  return results.map(({ host, edits }) => changesOf(host, edits, say));
}

function restored(entry: Entry, text: string, original: string | undefined): string | undefined {
  const rest = files.withoutEntry(entry, text);
  if (rest === text || original === undefined) return rest;
  return rest === files.withoutEntry(entry, files.withEntry(entry, original)) ? original : rest;
}

function closeLedger(path: string, ledger: files.Ledger, isNeeded: boolean): void {
  sweep(path);
  if (isNeeded || Object.keys(ledger.originals).length > 0) return files.writeLedger(path, ledger);
  files.removeSettings(path);
  files.removeEmpty(ledger.folders.filter((folder) => isInside(folder, path)));
}
