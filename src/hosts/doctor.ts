import type { Finding, Probe } from "../commands/doctor/probe.js";
import { type Words, words } from "../core/words/index.js";
import type { Workspace } from "../store/workspace.js";
import { findProgram } from "../system/programs.js";
import { HOSTS, type HostName } from "./hosts.js";
import {
  changesOf,
  commandFor,
  editsOf,
  HOST_NAMES,
  installed,
  isFound,
  isHomeFolder,
  isInstalled,
  settingOf,
} from "./install.js";
import { hasPlugin } from "./plugin.js";
import { whyHooksAreSkipped } from "./trust.js";

/** With no `fix`, and not `absent`, all is well. */
interface Standing {
  detail: Words;
  fix?: Words | string;
  absent?: true;
}

/** A run needs no host, so nothing here is a failure. */
export const hosts: Probe = async ({ workspace, say }) => {
  const findingsOn = async (host: HostName): Promise<Finding[]> =>
    (await standingsOf(host, workspace)).map(({ detail, fix, absent }) => ({
      name: `host ${host}`,
      state: fix || absent ? "optional" : "ok",
      detail: say.text(detail),
      fix: fix && say.text(fix),
    }));
  return (await Promise.all(HOST_NAMES.map(findingsOn))).flat();
};

async function standingsOf(host: HostName, workspace: Workspace): Promise<Standing[]> {
  const { title } = HOSTS[host];
  const possible = isHomeFolder(workspace) ? [false] : [false, true];
  const scopes = possible.filter((project) => isInstalled(host, settingOf(workspace, project)));
  if (hasPlugin(host, workspace)) return [await standingOfPlugin(host, workspace, scopes)];
  if (scopes.length > 0) return Promise.all(scopes.map((project) => standingOf(host, workspace, project)));
  if (isFound(host, workspace.env)) return [await standingOf(host, workspace, false)];
  return [{ detail: words("host.not-found", { title }), absent: true }];
}

async function standingOfPlugin(host: HostName, workspace: Workspace, [scope]: boolean[]): Promise<Standing> {
  const detail = words("host.installed", { scope: "plugin" });
  if (scope !== undefined)
    return { detail, fix: words("host.twice", { uninstall: commandFor("uninstall", host, scope) }) };
  if (!findProgram("longrun", workspace.env)) return { detail, fix: words("host.plugin-needs-path") };
  const skipping = await whyHooksAreSkipped(host, settingOf(workspace));
  return skipping
    ? { detail: words("host.installed", { scope: "plugin", but: skipping.why }), fix: skipping.fix }
    : { detail };
}

async function standingOf(host: HostName, workspace: Workspace, project: boolean): Promise<Standing> {
  const { title, reads } = HOSTS[host];
  const setting = settingOf(workspace, project);
  const again = commandFor("install", host, project);
  const scope = project ? "project" : "user";
  const needed = reads && !hasPlugin(reads, workspace) ? [host, reads] : [host];
  const edits = needed.flatMap((one) => editsOf(one, setting, installed));
  const problem = edits.find((edit) => edit.problem)?.problem;
  if (problem) return { detail: problem, fix: words("host.put-right", { again }) };
  if (!isInstalled(host, setting)) return { detail: words("host.not-installed", { title }), fix: again };
  const [change] = changesOf(host, edits).changes;
  const flaw = change
    ? { why: words("host.out-of-date", { path: change.path }), fix: again }
    : await whyHooksAreSkipped(host, setting);
  return { detail: words("host.installed", { scope, but: flaw?.why }), fix: flaw?.fix };
}
