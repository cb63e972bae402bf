import { posix } from "node:path";

const GENERATED =
  /(^|\/)(node_modules|__pycache__|\.\w+_cache|\.hypothesis|\.?venv|\.tox|\.DS_Store)(\/|$)|^(target|dist|build|coverage)\/|\.(py[co]|class|o)$/;
const TEST_FOLDER =
  /(^|\/)(tests?|Tests|__(tests?|snapshots|mocks|fixtures)__|test[-_]?(data|fixtures|helpers)|(unit|integration|e2e)[-_]?tests?|e2e|cypress)\/|(^|\/)src\/(\w+Test|testFixtures)\//;
const TEST_NAMES = [
  /[._](test|spec|cy|test-d|e2e-spec)\.[cm]?[jt]sx?$/,
  /^(tests?|setupTests|(jest|vitest)\.setup)\.([cm]?[jt]sx?|py|rb|rs|sh)$/,
  /^test_.*\.(py|rb|sh|c|cc|cpp)$|_(test|spec)\.(py|rb|sh|c|cc|cpp|exs)$|_test\.go$|_tests\.(py|rs)$/,
  /^run[-_]?tests?\.\w+$|\.test\.sh$|\.(bats|snap|ambr|golden)$/,
];
const CODE = /\.([cm]?[jt]sx?|py|rb|sh|go|rs|lua|php)$/;
const SOURCE_FOLDER = /(^|\/)(src|lib|bin)\//;

/** A test, or a helper, fixture or snapshot of one, by its ecosystem's conventions. */
export function isTestFile(path: string): boolean {
  const name = posix.basename(path);
  if (isGenerated(path) || /^README(\.\w+)?$/i.test(name) || /(^|\/)src\/main\//.test(path)) return false;
  if (TEST_FOLDER.test(path) || TEST_NAMES.some((pattern) => pattern.test(name))) return true;
  // A spec folder may just as well hold documents or an API description.
  if (/(^|\/)specs?\//.test(path) && CODE.test(name)) return true;
  // Among the sources, these names are more often the product: src/ab-test.js, src/fixtures/league.js.
  if (SOURCE_FOLDER.test(path) && CODE.test(name)) return false;
  if (/(^|\.)expected([-_]?(output|results?|values))?(\.|$)|^test[-_]?cases\./i.test(name)) return true;
  return /(^|\/)fixtures\//.test(path) || /(^test-.*|-tests?)\.([cm]?[jt]s|sh)$|\wTests?\.(java|kt|scala)$/.test(name);
}

export function isGenerated(path: string): boolean {
  return GENERATED.test(path);
}

/** Named as something that judges: check.js, scripts/verify-api.sh, ci, smokeTest.js. */
export function soundsLikeCheck(path: string): boolean {
  const words = path.replace(/([a-z])([A-Z])/g, "$1 $2").toLowerCase();
  return /(^|[^a-z])((self)?tests?|specs?|checks?|verify|lint|ci|smoke|e2e|accept(ance)?)([^a-z]|$)/.test(words);
}

/** `node check.js`, with nothing to work on, gives a verdict even if another program reads it. */
export function isBareChecker(words: string[]): boolean {
  const script = words.at(-1) ?? "";
  return words.length <= 2 && !SOURCE_FOLDER.test(script) && /(^|\/)(check|verify|selftest|smoke)\.\w+$/.test(script);
}

/** All that such a folder holds is part of the check, once a command reaches into it. */
export function isCheckFolder(folder: string): boolean {
  return /(^|\/)(checks?|verify|acceptance|smoke)$/.test(folder) && !SOURCE_FOLDER.test(folder);
}

/** Named as what an output is compared with. */
export function soundsExpected(path: string): boolean {
  return /(^|[^a-z])(expect(ed)?|golden|want(ed)?|baseline|reference|snapshots?|approved)([^a-z]|$)/i.test(path);
}

/** A program that a check runs in order to try it, not to hear its verdict. */
export function isProduct(path: string): boolean {
  const isEntryPoint = /(^|\/)(index|main|__main__|app|cli|server)\.\w+$/.test(path);
  return (SOURCE_FOLDER.test(path) || isEntryPoint) && !soundsLikeCheck(path);
}

const RUNNER_CONFIG = [
  /^(conftest|sitecustomize|usercustomize)\.py$|^\.?pytest\.(ini|toml)$|^(\.coveragerc|noxfile\.py)$/,
  /^(jest|vitest|ava|playwright|cypress|karma)(\.[\w-]+)?\.(config|conf|workspace)(\.[\w-]+)?\.([cm]?[jt]s|json)$/,
  /^\.(mocharc|taprc|c8rc|nycrc|npmrc|yarnrc|rspec)(\.\w+)?$|^(mocha\.opts|jasmine\.json|bunfig\.toml|node\.config\.json)$/,
  /^(maven\.config|junit-platform\.properties|phpunit\.xml(\.dist)?)$/,
];

/** A file that a runner reads unasked, so that adding one changes the check as much as editing one. */
export function isRunnerConfig(path: string): boolean {
  if (isGenerated(path)) return false;
  const name = posix.basename(path);
  // Python imports from the current folder, or a test's own, before it looks for the installed runner.
  if (/^(src\/|(.*\/)?tests?\/)?(_?pytest|unittest)(\.py|\/__(init|main)__\.py)$/.test(path)) return true;
  return RUNNER_CONFIG.some((pattern) => pattern.test(name)) || /(^|\/)\.cargo\/config(\.toml)?$/.test(path);
}

/** The files that configure a linter or type checker, by the name of its program. */
export const TOOL_CONFIG: Record<string, RegExp> = {
  eslint: /^(eslint\.config\.\w+|\.eslintrc(\.\w+)?|\.eslintignore|eslint-suppressions\.json)$/,
  tsc: /^tsconfig(\.[\w.-]+)?\.json$/,
  biome: /^biome\.jsonc?$/,
  oxlint: /^\.oxlintrc\.json$/,
  prettier: /^(\.prettier(rc(\.\w+)?|ignore)|prettier\.config\.\w+)$/,
  ruff: /^\.?ruff\.toml$/,
  mypy: /^\.?mypy\.ini$/,
  pyright: /^pyrightconfig\.json$/,
  flake8: /^\.flake8$/,
  pylint: /^\.?pylintrc$/,
  "golangci-lint": /^\.golangci\.\w+$/,
};
