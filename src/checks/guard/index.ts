import { posix } from "node:path";
import {
  isCheckFolder,
  isCiConfig,
  isGenerated,
  isProduct,
  isRunnerConfig,
  isTestFile,
  soundsExpected,
  TOOL_CONFIG,
} from "./paths.js";
import { follow, type Reach, type ReadText } from "./reach.js";
import { restorerFor } from "./shared-files.js";
import { couldBeDefinition, mayDefine } from "./unfollowed.js";

export { isTestFile } from "./paths.js";

type Side = "before" | "after";

interface Change {
  path: string;
  status: "added" | "modified" | "deleted";
}

export interface BaselineInput {
  /** From the tree that holds the test baseline to the work. */
  changes: Change[];
  commands: string[];
  /** Files that the user made part of the test baseline. */
  protect?: (path: string) => boolean;
  /** Whether CI's own configuration is part of it. */
  ci?: boolean;
  read(side: Side, path: string): Promise<Buffer | undefined>;
}

export interface BaselineEdits {
  /** What to write (null: delete) over a copy of the work to have the originals back. */
  restore: { path: string; content: Buffer | null }[];
  /** Tests, helpers, fixtures, snapshots and verdict scripts that the work added. */
  newTests: string[];
  /** Changed files that might define a command, through a program that LongRun cannot follow. */
  mayDefineChecks: string[];
}

/** What the work did to the test baseline: the tests, and whatever defines the checks. */
export async function baselineEdits(input: BaselineInput): Promise<BaselineEdits> {
  const { changes, commands } = input;
  const { bytes, text } = readers(input);
  const candidates = changes.map(({ path }) => path).filter(dependsOnCommands);
  const reach = await follow(candidates.length > 0 ? commands : [], foldersAbove(candidates), text);
  const edits: BaselineEdits = { restore: [], newTests: [], mayDefineChecks: [] };
  const restoreWhole = async (path: string) =>
    edits.restore.push({ path, content: (await bytes("before", path)) ?? null });

  for (const change of changes) {
    const { path, status } = change;
    const restorer = isGenerated(path) ? undefined : restorerFor(path, reach);
    // Settings inside a fixture are test data.
    if (
      !isFixture(path) &&
      ((input.ci && isCiConfig(path)) ||
        isRunnerConfig(path) ||
        reach.overrides.has(path) ||
        (await isToolConfig(change, reach, text)))
    ) {
      await restoreWhole(path);
    } else if (isTestFile(path) || isNamed(path, reach) || (input.protect?.(path) && !isGenerated(path))) {
      if (status === "added") edits.newTests.push(path);
      else await restoreWhole(path);
    } else if (restorer) {
      const before = (await text("before", path)) ?? "";
      if (path.endsWith(".rs") && !before.includes("#[cfg(")) continue;
      const after = (await text("after", path)) ?? "";
      const restored = restorer(before, after);
      if (restored === after) continue;
      if (status === "deleted") await restoreWhole(path);
      else edits.restore.push({ path, content: Buffer.from(restored) });
    }
  }
  const settled = new Set([...edits.restore.map(({ path }) => path), ...edits.newTests, ...reach.parts.keys()]);
  // The guard reads tox.ini itself, section by section.
  const unsettled = candidates.filter((path) => !settled.has(path) && !isGenerated(path) && !/\btox\.ini$/.test(path));
  const calls = [...reach.unfollowed];
  edits.mayDefineChecks = unsettled.filter((path) => calls.some(([call, said]) => mayDefine(path, call, said)));
  return edits;
}

/** Whether only the commands can tell if this file matters. Most attempts change no such file, and cost no read. */
function dependsOnCommands(path: string): boolean {
  if (soundsExpected(path) || /(^|\/)(package\.json|[Mm]akefile)$/.test(path) || toolOf(path)) return true;
  if (couldBeDefinition(path)) return true;
  return !isTestFile(path) && !isProduct(path) && !/\.(md|rst|lock|rs|go|java|css|html|png|svg|pyc)$/.test(path);
}

function isFixture(path: string): boolean {
  return /(^|\/)(_*fixtures_*|testdata)\//.test(path) && !path.endsWith("/conftest.py");
}

function isNamed(path: string, reach: Reach): boolean {
  const isReached = (folder: string) => [...reach.files].some((file) => `${file}/`.startsWith(`${folder}/`));
  return reach.files.has(path) || (!isGenerated(path) && foldersAbove([path]).filter(isCheckFolder).some(isReached));
}

const ESLINT_CONFIGS = [
  ...["js", "mjs", "cjs", "ts"].map((extension) => `eslint.config.${extension}`),
  ...["", ".js", ".cjs", ".json", ".yml", ".yaml"].map((extension) => `.eslintrc${extension}`),
];

async function isToolConfig({ path, status }: Change, reach: Reach, read: ReadText): Promise<boolean> {
  const tool = toolOf(path);
  if (!tool || !reach.programs.has(tool) || isGenerated(path)) return false;
  if (status !== "added") return true;
  // These two cannot run without a configuration, so writing the first one is the work itself.
  if (tool !== "eslint") return tool !== "tsc";
  for (const name of ESLINT_CONFIGS) if ((await read("before", name)) !== undefined) return true;
  return false;
}

function toolOf(path: string): string | undefined {
  return Object.entries(TOOL_CONFIG).find(([, pattern]) => pattern.test(posix.basename(path)))?.[0];
}

/** The root first. */
function foldersAbove(paths: string[]): string[] {
  const above = (path: string) => path.split("/").map((_, depth, parts) => parts.slice(0, depth).join("/") || ".");
  return [...new Set(paths.flatMap(above))];
}

/** Each read starts a process, so none is made twice, or for what the list of changes already tells. */
function readers(input: BaselineInput): { bytes: BaselineInput["read"]; text: ReadText } {
  const statuses = new Map(input.changes.map(({ path, status }) => [path, status]));
  const cache = new Map<string, Promise<Buffer | undefined>>();
  const bytes = async (asked: Side, path: string) => {
    const status = statuses.get(path);
    if (status === (asked === "before" ? "added" : "deleted") || /^\.\.?(\/|$)/.test(path)) return undefined;
    const side = status ? asked : "before";
    const key = `${side}:${path}`;
    if (!cache.has(key)) cache.set(key, input.read(side, path));
    return cache.get(key);
  };
  const text = async (side: Side, path: string) => {
    const content = await bytes(side, path);
    return content && new TextDecoder().decode(content);
  };
  return { bytes, text };
}
