import { mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { attempt } from "./folder.js";
import type { Sandbox } from "./sandbox.js";

const REGISTRIES = `
registry.npmjs.org registry.yarnpkg.com repo.yarnpkg.com jsr.io npm.jsr.io nodejs.org pypi.org files.pythonhosted.org
crates.io index.crates.io static.crates.io proxy.golang.org sum.golang.org rubygems.org index.rubygems.org
repo.maven.apache.org repo1.maven.org plugins.gradle.org plugins-artifacts.gradle.org api.nuget.org repo.packagist.org
repo.hex.pm pub.dev conda.anaconda.org`;

/** Caches that can be moved. Sandboxes get their own, so that nothing a worker leaves there is used outside. */
const CACHE_VARIABLES = `
npm_config_cache YARN_CACHE_FOLDER YARN_GLOBAL_FOLDER BUN_INSTALL_CACHE_DIR PIP_CACHE_DIR UV_CACHE_DIR
GOCACHE GOLANGCI_LINT_CACHE CCACHE_DIR COMPOSER_CACHE_DIR npm_package_config_node_gyp_devdir`;

/** What package managers need. `cache` is a folder that only this workspace's sandboxes use. */
export function packageManagerNeeds(
  home: string,
  env: NodeJS.ProcessEnv,
  cache: string,
): Pick<Sandbox, "write" | "hosts" | "setEnv"> {
  const under = (variable: string, usual: string, ...names: string[]) =>
    names.map((name) => resolve(env[variable]?.split(":")[0] || join(home, usual), name));
  // These cannot be moved without losing settings or breaking what is installed.
  const inToolFolders = [
    ...under("CARGO_HOME", ".cargo", "registry", "git"),
    ...under("GOPATH", "go", "pkg"),
    ...under("GRADLE_USER_HOME", ".gradle", "caches", "daemon", "native", "wrapper", ".tmp"),
    ...under("HOME", "", ".m2/repository", ".nuget/packages", "Library/pnpm/store"),
    ...under("XDG_DATA_HOME", ".local/share", "pnpm/store"),
  ];
  // Only what exists can be made writable, and a tool that has downloaded nothing yet has not made these.
  for (const path of inToolFolders) attempt(() => mkdirSync(path));
  const downloads = [
    ...inToolFolders,
    ...under("XDG_CACHE_HOME", ".cache", "pnpm", "pypoetry/cache", "pypoetry/artifacts"),
  ];
  const caches = CACHE_VARIABLES.trim()
    .split(/\s+/)
    .map((name) => [name, join(cache, name.toLowerCase())]);
  return { write: [cache, ...downloads], hosts: REGISTRIES.trim().split(/\s+/), setEnv: Object.fromEntries(caches) };
}
