import { join } from "node:path";
import { parse } from "jsonc-parser";
import { Fields } from "../agents/json-lines.js";
import type { Workspace } from "../store/workspace.js";
import { readIfThere } from "../system/files.js";
import { HOSTS, type HostName } from "./hosts.js";

const PROJECT_FOLDERS: Partial<Record<HostName, string>> = { copilot: ".github/copilot", claude: ".claude" };

/** Whether the host has LongRun switched on as a plugin, which brings all that `install` does. */
export function hasPlugin(host: HostName, { env, root }: Workspace): boolean {
  const inProject = PROJECT_FOLDERS[host];
  if (!inProject) return false;
  const home = HOSTS[host].home(env);
  const files = [
    join(home, "settings.json"),
    ...["settings.json", "settings.local.json"].map((name) => join(root, inProject, name)),
  ];
  const switches = files.flatMap((file) => Object.entries(settingsIn(file).at("enabledPlugins").value ?? {}));
  const last = switches.findLast(([name]) => name.startsWith("longrun@"));
  if (last) return last[1] === true;
  // Copilot lists here a plugin that was installed from a path or a repository, with no marketplace.
  const direct = settingsIn(join(home, "config.json")).list("installedPlugins");
  return direct.some((plugin) => plugin.text("name") === "longrun" && plugin.flag("enabled") !== false);
}

export function settingsIn(file: string): Fields {
  return new Fields(parse(readIfThere(file)?.trimStart() ?? ""));
}
