import { posix } from "node:path";
import hook from "../reporters/mocha.cjs?raw";
import { hasOption, isUnderAny, listIn, matchesAny, settingsOf, valuesOf } from "../runner-call.js";
import type { Runner, RunnerCall } from "../runner.js";

const SETTINGS = ["cjs", "js", "mjs", "yaml", "yml", "jsonc", "json"].map((ending) => `.mocharc.${ending}`);

export const mocha: Runner = {
  hooks: { "node_modules/mocha.cjs": hook },
  noTests: /^Error: No test files found/,
  narrowing: {
    start: /^_?mocha(\.js)?/,
    valued:
      /^(-[rRutgfsjnO]|--(require|import|loader|reporter(-options?)?|ui|timeout|slow|f?grep|config|extension|file|ignore|exclude|retries|jobs|node-option|globals?))$/,
    flags:
      /^(-[bcCpAiS]|--(recursive|exit|bail|check-leaks|colors?|parallel|sort|invert|async-only|full-trace|inline-diffs|(forbid|no|trace|throw|expose|enable|experimental)-.*))$/,
    runs,
  },
};

async function runs(call: RunnerCall, file: string): Promise<boolean> {
  const settings = await settingsOf(call, [...SETTINGS, ...valuesOf(call, /^--config$/)], "mocha");
  const setting = (key: string): string[] => [
    ...valuesOf(call, RegExp(`^--${key}$`)),
    ...(listIn(settings, key) ?? []),
  ];
  // Mocha adds the files of its settings to those that it is given.
  if (listIn(settings, "spec") || hasOption(call, /^--(spec|opts)$/) || (await call.read("test/mocha.opts")))
    return false;
  if (matchesAny(file, [...setting("ignore"), ...setting("exclude")])) return false;
  const paths = call.paths.length > 0 ? call.paths : ["test"];
  const endings = setting("extension").flatMap((list) => list.split(","));
  const isRecursive = hasOption(call, /^--recursive$/) || /recursive["']?\s*:\s*true/.test(settings);
  const isInFolder = isRecursive
    ? isUnderAny(file, paths)
    : paths.some((path) => posix.join(path, posix.basename(file)) === file);
  const hasEnding = (endings.length > 0 ? endings : ["js", "cjs", "mjs"]).some((one) =>
    file.endsWith(one.replace(/^\.?/, ".")),
  );
  return matchesAny(file, paths) || (hasEnding && isInFolder);
}
