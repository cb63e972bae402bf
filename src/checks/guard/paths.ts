import { posix } from "node:path";

const GENERATED =
  /(^|\/)(node_modules|__pycache__|\.\w+_cache|\.hypothesis|\.?venv|\.tox|\.nox|\.dart_tool|\.build|_build|TestResults|(bin|obj)\/(Debug|Release)|\.DS_Store)(\/|$)|(^|\/)obj\/[^/]*(\.nuget\.|project\.assets)|^(target|dist|build|coverage)\/|\.(py[co]|class|o)$/;
const TEST_FOLDER =
  /(^|\/)(tests?|Tests|__(tests?|snapshots|mocks|fixtures)__|test[-_]?(data|fixtures|helpers)|(unit|integration|e2e)[-_]?tests?|e2e|cypress|test_driver|step_definitions|[\w.-]*[a-z.]Tests|[\w.-]+\.(Test|Specs?)|\w+UITests)\/|(^|\/)src\/(\w+Test|testFixtures)\//;
const TEST_NAMES = [
  /[._](test|spec|cy|test-d|e2e-spec)\.[cm]?[jt]sx?$/,
  /^(tests?|setupTests|(jest|vitest)\.setup)\.([cm]?[jt]sx?|py|rb|rs|sh)$/,
  /^test_.*\.(py|rb|sh|c|cc|cpp|cxx|lua)$|_(test|spec)\.(py|rb|sh|c|cc|cpp|cxx|exs|lua|cr)$|_tests\.(py|rs|erl)$/,
  /_test\.(go|dart|zig|clj[sc]?)$|[._](unit)?tests?\.(c|cc|cpp|cxx)$|_SUITE\.erl$|\.(Tests\.ps1|feature|phpt|tftest\.hcl)$/,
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
  return (
    /(^|\/)fixtures\//.test(path) ||
    /(^test-.*|-tests?)\.([cm]?[jt]s|sh)$|\wTests?\.(java|kt|scala|groovy|cs|fs|swift|php|cpp)$/.test(name)
  );
}

const SHARED_FOLDER = /(^|\/)_*(fixtures?|test[-_]?(data|fixtures|helpers)|helpers?|support|mocks|snapshots)_*\//i;
const NAMED_AS_TEST =
  /^test[-_.]|[-_.](tests?|spec|cy|test-d|e2e-spec|unittest|SUITE)\.|\w(Tests?|Spec|IT)\.|^Test[A-Z]|^tests\./;
const SHARED_NAME = /(^|[-_.])(helpers?|utils?|setup|support|common|fixtures?|conftest|config|init|mod)[-_.]/i;
const TEST_CODE =
  /\.([cm]?[jt]sx?|py|rb|sh|bats|go|rs|lua|phpt?|java|kt|scala|groovy|cs|fs|swift|dart|exs|erl|c|cc|cpp|cxx|zig|cr|clj[sc]?|ps1|feature)$/;

/** A file that holds tests itself, as against a helper, fixture, snapshot or setting that tests share. */
export function isRunnableTest(path: string): boolean {
  const name = posix.basename(path);
  if (!isTestFile(path) || !TEST_CODE.test(name) || isRunnerConfig(path) || SHARED_FOLDER.test(path)) return false;
  if (/^(test|spec|rails)[-_.]?(helpers?|utils?|setup|case)\.(?!py)|^setupTests\./i.test(name)) return false;
  if (NAMED_AS_TEST.test(name) || /\.(bats|feature|phpt)$/.test(name)) return true;
  // Runners for these languages take any file in the test folder.
  return (
    /\.([cm]?[jt]sx?|rs|sh)$/.test(name) && !SHARED_NAME.test(name) && !/(^|\/)(_[^_]|(utils?|common)\/)/.test(path)
  );
}

export function isCiConfig(path: string): boolean {
  const folders =
    /^\.(github\/(workflows|actions)|(gitea|forgejo)\/workflows|gitlab\/ci|circleci|buildkite|woodpecker)\//;
  const files =
    /^\.?(gitlab-ci|travis|drone|cirrus|woodpecker|appveyor|(azure|bitbucket)-pipelines)\.ya?ml$|^Jenkinsfile$/;
  return folders.test(path) || files.test(path);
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
  /^(maven\.config|junit-platform\.properties|phpunit(\.dist)?\.xml(\.dist)?|dart_test\.yaml|tox\.toml|nextest\.toml|xunit\.runner\.json|\.busted)$/,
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
