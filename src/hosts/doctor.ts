import { HOSTS, type HostName } from "./hosts.js";
import { withEntry } from "./settings-files.js";
import { whyHooksAreSkipped } from "./trust.js";
import type { Workspace } from "../store/workspace.js";
import type { Finding, Probe } from "../commands/doctor/probe.js";
import { changesOf, editsOf, HOST_NAMES, isFound, isHomeFolder, isInstalled, settingOf } from "./install.js";

/** A run needs no host, so nothing here is a failure. */
export const hosts: Probe = async ({ workspace }) =>
  (await Promise.all(HOST_NAMES.map((host) => findingsOn(host, workspace)))).flat();

async function findingsOn(host: HostName, workspace: Workspace): Promise<Finding[]> {
  const possible = isHomeFolder(workspace) ? [false] : [false, true];
  const scopes = possible.filter((project) => isInstalled(host, settingOf(workspace, project)));
  if (scopes.length > 0) return Promise.all(scopes.map((project) => findingOn(host, workspace, project)));
  if (isFound(host, workspace.env)) return [await findingOn(host, workspace, false)];
  return [{ name: `host ${host}`, state: "optional", detail: `${HOSTS[host].title} was not found` }];
}

async function findingOn(host: HostName, workspace: Workspace, project: boolean): Promise<Finding> {
  const name = `host ${host}`;
  const setting = settingOf(workspace, project);
  const again = `longrun install ${host}${project ? " --project" : ""}`;
  const installed = `installed for ${project ? "this project" : "the user"}`;
  const lacking = (detail: string, fix?: string): Finding => ({ name, state: "optional", detail, fix });
  const { changes, problems } = changesOf(host, editsOf(host, setting, withEntry));
  if (problems[0]) return lacking(problems[0], `Put that right, then: ${again}`);
  if (!isInstalled(host, setting)) return lacking(`LongRun is not installed in ${HOSTS[host].title}`, again);
  if (changes[0]) return lacking(`${installed}, but in part or by another LongRun (${changes[0].path})`, again);
  const skipping = await whyHooksAreSkipped(host, setting);
  return skipping
    ? lacking(`${installed}, but ${skipping.why}`, skipping.fix)
    : { name, state: "ok", detail: installed };
}
