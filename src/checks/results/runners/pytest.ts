import { posix } from "node:path";
import listen from "../reporters/listen.py?raw";
import hook from "../reporters/pytest-hook.py?raw";
import siteCustomize from "../reporters/sitecustomize.py?raw";
import { countsIn, type NamedOutcome, type Reading } from "../reading.js";
import { hasOption, isUnderAny, matchesAny, settingsOf, valuesOf } from "../runner-call.js";
import type { Runner, RunnerCall } from "../runner.js";

const SETTINGS = ["pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"];
const SUMMARY = /^(=+ )?(no tests ran|\d+ [a-z ]+(, \d+ [a-z ]+)*) in [\d.]+s\b/;
const COUNTED = /no tests ran|\d (x?passed|x?failed|skipped|deselected|errors?|warnings?)(,| in )/;

/** pytest, and what all runners on Python share. */
export const pytest: Runner = {
  hooks: { "python/sitecustomize.py": siteCustomize, "python/listen.py": listen, "python/pytest-hook.py": hook },
  shim: {
    programs: ["python", "python3", "pytest"],
    when: /PYTHONPATH *:?=/,
    script:
      'case $PYTHONPATH in "$folder"*) ;; *) export PYTHONPATH="$folder/python${PYTHONPATH:+:$PYTHONPATH}" ;; esac',
  },
  read,
  noTests: /^ERROR: (file or directory )?not found: /,
  cannotStart:
    /^\S+: error: unrecognized arguments|^\S*python\S*: No module named |Error importing plugin|^ERROR: (Missing required plugins|Unknown config option|.*'minversion')|^ImportError while loading conftest/,
  narrowing: {
    start: /^(python[\d.]* (-[BbuIE]+ |-[WX] ?\S+ )*-m pytest|py\.?test)/,
    valued:
      /^(-[kmnpWcor]|--(cov(-report|-config|-fail-under)?|ignore(-glob)?|deselect|tb|maxfail|durations|timeout|dist|junit-?xml|import-mode|color))$/,
    flags:
      /^(-[qvxsl]+|-[rnW].+|--(verbose|quiet|strict.*|doctest-modules|continue-on-collection-errors|cov-\w+|(no|disable)-.*))$/,
    dropped: /^--cov-fail-under$/,
    runs,
    async select(call, files) {
      const hasCoverage = hasOption(call, /^--cov$/) || /--cov\b/.test(await settingsOfPytest(call));
      return [hasCoverage ? ["--cov-fail-under=0", ...files] : files];
    },
  },
};

/** pytest runs any file that it is given by name, so its own search has to be repeated here. */
async function runs(call: RunnerCall, file: string): Promise<boolean> {
  if (call.paths.some((path) => path.includes("::")) || hasOption(call, /^--pyargs$/)) return false;
  if (matchesAny(file, call.paths)) return file.endsWith(".py");
  const settings = await settingsOfPytest(call);
  const setting = (key: string): string[] | undefined =>
    RegExp(`^${key} *= *(\\[[^\\]]*\\]|.*(\\n[ \\t]+.*)*)`, "m")
      .exec(settings)?.[1]
      ?.match(/[^\s"',[\]]+/g) ?? undefined;
  const ignored = [
    ...valuesOf(call, /^--ignore(-glob)?$/),
    ...[...settings.matchAll(/--ignore(?:-glob)?[= ]["']?([^\s"',]+)/g)].map((match) => match[1]!),
    ...(setting("norecursedirs") ?? ["build", "dist", "venv"]),
  ].flatMap((path) => [`**/${path}`, `**/${path}/**`]);
  const folders = file.split("/").map((_, depth, parts) => parts.slice(0, depth).join("/"));
  const conftests = await settingsOf(
    call,
    folders.map((folder) => posix.join(folder, "conftest.py")),
  );
  return (
    isUnderAny(file, call.paths.length > 0 ? call.paths : (setting("testpaths") ?? ["."])) &&
    matchesAny(posix.basename(file), setting("python_files") ?? ["test_*.py", "*_test.py"]) &&
    !matchesAny(file, ignored) &&
    !/collect_ignore|pytest_ignore_collect/.test(conftests)
  );
}

async function settingsOfPytest(call: RunnerCall): Promise<string> {
  return (await settingsOf(call, [...valuesOf(call, /^-c$/), ...SETTINGS])).replaceAll("\r", "");
}

/** Its printed summary, for where the hook's variables do not arrive, as under tox, or no session starts. */
function read(lines: string[], reported: Set<string | undefined>): Reading[] {
  if (reported.has("pytest")) return [];
  const tests: NamedOutcome[] = [];
  const summaries: string[] = [];
  let inSummary = false;
  for (const line of lines) {
    const [, verdict, rest = ""] = /^(PASSED|FAILED|ERROR) (.*)/.exec(line) ?? [];
    const conftest = /^ImportError while loading conftest '(.*)'/.exec(line)?.[1];
    if (/^=+ short test summary info/.test(line)) inSummary = true;
    else if (SUMMARY.test(line) && COUNTED.test(line)) {
      summaries.push(line);
      inSummary = false;
    } else if (inSummary && verdict) {
      const name = withoutMessage(rest);
      tests.push({ name, outcome: verdict === "PASSED" ? "passed" : name.includes("::") ? "failed" : "unloaded" });
    } else if (conftest) tests.push({ name: conftest, outcome: "unloaded" });
  }
  if (tests.length + summaries.length === 0) return [];
  // pytest.exit() prints a summary, though of a run that never finished.
  const wasEnded = lines.some((line) => /^!+ _pytest\.outcomes\.Exit/.test(line));
  return [{ tests, ...countsIn(wasEnded ? [] : summaries) }];
}

/** "a.py::test[x - y] - message": the message begins at the first dash outside the parameters. */
function withoutMessage(text: string): string {
  const dash = text.indexOf(" - ");
  if (dash < 0) return text;
  const name = text.slice(0, dash);
  if (!name.includes("[") || name.endsWith("]")) return name;
  const end = text.indexOf("] - ");
  return end < 0 ? text : text.slice(0, end + 1);
}
