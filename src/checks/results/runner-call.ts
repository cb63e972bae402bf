import { posix } from "node:path";
import picomatch from "picomatch";
import { parseManifest } from "../guard/fields.js";
import type { RunnerCall } from "./runner.js";

export function hasOption({ options }: RunnerCall, name: RegExp): boolean {
  return options.some((option) => name.test(option.split("=", 1)[0]!));
}

export function valuesOf({ options }: RunnerCall, name: RegExp): string[] {
  return options.flatMap((option) => {
    const [key = "", ...value] = option.split("=");
    return name.test(key) ? value.join("=") : [];
  });
}

export function matchesAny(file: string, globs: string[]): boolean {
  return globs.some((glob) => glob !== "" && picomatch.isMatch(file, posix.normalize(glob)));
}

export function isUnderAny(file: string, folders: string[]): boolean {
  return folders.some((folder) => `./${file}`.startsWith(posix.join(folder, "/").replace(/^(\.\/)?/, "./")));
}

/** The text of these settings files, and of one field of package.json. */
export async function settingsOf({ read }: RunnerCall, files: string[], field?: string): Promise<string> {
  const inManifest = field && parseManifest(await read("package.json"))?.[field];
  return [...(await Promise.all(files.map(read))), JSON.stringify(inManifest) ?? ""].join("\n");
}

/** The strings that a key is set to in JSON, YAML or JavaScript; none if they are not written out. */
export function listIn(settings: string, key: string): string[] | undefined {
  const value = new RegExp(`(?<![\\w-])${key}["']?\\s*:\\s*(\\[[^\\]]*\\]|(?:-\\s.*\\s*)+|"[^"]*"|'[^']*'|.*)`).exec(
    settings,
  );
  return value
    ? [...value[1]!.matchAll(/"([^"]*)"|'([^']*)'|(?:^|\s)([\w./*]+)$/gm)].map((m) => m.slice(1).join(""))
    : undefined;
}
