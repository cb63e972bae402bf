import hook from "../reporters/ava.cjs?raw";
import { isUnderAny, listIn, matchesAny, settingsOf, valuesOf } from "../runner-call.js";
import type { Runner, RunnerCall } from "../runner.js";

const FOUND_UNASKED =
  /^((src|source)\/)?test\.\w+$|(^|\/)((tests?|__tests__)\/.*|test-[^/]+|[^/]+\.(test|spec))\.[cm]?[jt]s$/;
const HELPER = /(^|\/)_[^_]|(^|\/)(tests?|__tests__)\/(.*\/)?(__)?(helper|fixture)s?(__)?\//;

export const ava: Runner = {
  hooks: { "node_modules/ava.cjs": hook },
  noTests: /Couldn.t find any (files to test|matching tests)/,
  narrowing: {
    start: /^ava/,
    valued: /^(-[cmT]|--(concurrency|match|timeout|config))$/,
    flags: /^(-[stv]|--(serial|tap|verbose|fail-fast|color|no-.*))$/,
    runs,
  },
};

async function runs(call: RunnerCall, file: string): Promise<boolean> {
  const files = ["ava.config.js", "ava.config.cjs", "ava.config.mjs", ...valuesOf(call, /^--config$/)];
  const globs = listIn(await settingsOf(call, files, "ava"), "files");
  const wanted = globs?.filter((glob) => !glob.startsWith("!")) ?? [];
  const unwanted = [...(globs ?? []), ...call.paths].flatMap((glob) => (glob.startsWith("!") ? glob.slice(1) : []));
  const isIn = (list: string[]): boolean => matchesAny(file, list) || isUnderAny(file, list);
  const isFound = wanted.length > 0 ? isIn(wanted) : globs?.length !== 0 && FOUND_UNASKED.test(file);
  return isFound && !HELPER.test(file) && !isIn(unwanted) && (call.paths.length === 0 || isIn(call.paths));
}
