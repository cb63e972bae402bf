import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import * as z from "zod";
import { Config, type Settings, withUsualNames } from "../../core/settings.js";
import type { Workspace } from "../../store/workspace.js";
import { isInside } from "../../system/files.js";
import { readDataFile } from "../../task-files/data-file.js";

export type Parsed = z.output<typeof Settings>;

/** A worker could make them run its own code outside the sandbox, or send a key to a server of the repository's choice. */
const OUTSIDE_THE_SANDBOX = ["notify", "openai"] as const;

/** The configuration files that exist, the one that wins last. A sandbox keeps a missing one's place with a folder. */
export function configFiles({ home, root }: Pick<Workspace, "home" | "root">): string[] {
  return [home, root]
    .map((dir) => join(dir, "longrun.config.json"))
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
}

/** A repository's file can turn the sandbox on, but only the user's own can widen it. */
export function readConfig(workspace: Workspace): Parsed & { isConfig: true } {
  const files = readConfigFiles(workspace);
  const { allowWrite, allowRead, allowHost, allowEnv } = usersConfig(workspace);
  const sandbox = files.some((file) => file.sandbox) || undefined;
  const merged = Object.assign({}, ...files, { sandbox, allowWrite, allowRead, allowHost, allowEnv });
  return { ...withPaths(merged, workspace, workspace.root), isConfig: true };
}

/** For a run with a sandbox: the settings that a repository's file may not supply, as the user's own file has them. */
export function usersOwn(workspace: Workspace): Parsed {
  const config = usersConfig(workspace);
  return Object.fromEntries(OUTSIDE_THE_SANDBOX.map((name) => [name, config[name]]));
}

export function prefersForeground(workspace: Workspace): boolean {
  const wishes = readConfigFiles(workspace).flatMap(
    ({ foreground, detach }) => foreground ?? (detach === undefined ? [] : !detach),
  );
  return wishes.at(-1) ?? false;
}

/** Paths are taken from `cwd`. */
export function withPaths(settings: Parsed, workspace: Workspace, cwd: string): Parsed {
  const { tasks, deliverables, hiddenTests, allowWrite, allowRead } = settings;
  const absolute = (path: string) => absolutePath(workspace, cwd, path);
  return {
    ...settings,
    ...(tasks && { tasks: workspacePath(workspace, cwd, tasks) }),
    ...(deliverables && { deliverables: deliverables.map((path) => workspacePath(workspace, cwd, path)) }),
    ...(hiddenTests && { hiddenTests: absolute(hiddenTests) }),
    ...(allowWrite && { allowWrite: allowWrite.map(absolute) }),
    ...(allowRead && { allowRead: allowRead.map(absolute) }),
  };
}

function usersConfig({ home }: Workspace): Parsed {
  return readConfigFiles({ home, root: home })[0] ?? {};
}

function readConfigFiles(folders: Pick<Workspace, "home" | "root">): z.output<typeof Config>[] {
  return configFiles(folders).map((path) => readDataFile(path, z.preprocess(withUsualNames, Config)));
}

/** From the workspace where it is inside it, so that the run can be moved. */
function workspacePath({ root }: Workspace, cwd: string, path: string): string {
  const full = resolve(cwd, path);
  const real = existsSync(dirname(full)) ? join(realpathSync(dirname(full)), relative(dirname(full), full)) : full;
  return isInside(root, real) ? relative(root, real) || "." : full;
}

/** No shell expands the `~` of a path in a configuration file. */
function absolutePath({ env }: Workspace, cwd: string, path: string): string {
  const full = resolve(
    cwd,
    path.replace(/^~(?=\/|$)/, () => env.HOME ?? homedir()),
  );
  return existsSync(full) ? realpathSync(full) : full;
}
