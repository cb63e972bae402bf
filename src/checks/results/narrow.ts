import { posix } from "node:path";
import { parse, quote } from "shell-quote";
import type { Narrowing, RunnerCall } from "./runner.js";
import { RUNNERS } from "./runners/index.js";
import { isAssignment, type ReadFile, type Step, stepsOf } from "./steps.js";

const LINTER =
  /^(xo|eslint|standard|semistandard|ts-standard|prettier|biome|oxlint|jshint|stylelint|markdownlint\S*|tsd|knip|publint|attw|eclint|ruff|flake8|mypy|pyright|pylint|black|isort|golangci-lint|staticcheck|gofmt|go vet|(vue-)?tsc (.* )?--noEmit)( |$)/;
/** What only starts the next program. */
const LAUNCHER =
  /^(env|cross-env|npx( --no-install| --no| -y)?|bunx|(uv|poetry|pipenv|pdm) run|(npm|pnpm|yarn) exec( --)?|pnpm|yarn|node(?=( --[\w=-]+)* \S*node_modules\/)( --[\w=-]+)*)(?= )/;

/**
 * A command that runs only these test files, with the runner and the settings of `command`. It keeps the steps before
 * the runner, such as a build, but no linter. Nothing if that is not surely possible, or `command` would not run them.
 */
export async function narrowedTo(command: string, files: string[], read: ReadFile): Promise<string | undefined> {
  const left = new Set(files);
  const kept: string[] = [];
  let needed = 0;
  for (const step of (await stepsOf(command, read)) ?? []) {
    const { launch, rest } = withoutLaunchers(step.words);
    const text = [posix.basename(rest[0] ?? ""), ...rest.slice(1)].join(" ");
    const narrowing = RUNNERS.find((runner) => startOf(runner.narrowing, text) > 0)?.narrowing;
    if (!narrowing) {
      if (!LINTER.test(text.replace(/^python[\d.]* -m /, ""))) kept.push(placed(step, step.words.join(" ")));
      continue;
    }
    const start = startOf(narrowing, text);
    const parsed = argumentsOf(rest.slice(start), narrowing);
    if (!parsed) return undefined;
    const call: RunnerCall = { ...parsed, read: async (path) => (await read(posix.join(step.folder, path))) ?? "" };
    const own: string[] = [];
    for (const file of files) {
      const inFolder = posix.relative(step.folder, file);
      if (/^(\.\.\/|-)|[*?[\]{}]/.test(inFolder) || !(await narrowing.runs(call, inFolder))) continue;
      own.push(inFolder);
      left.delete(file);
    }
    if (own.length === 0) continue;
    const runner = [...launch, ...rest.slice(0, start), ...parsed.typedOptions].join(" ");
    const starts = ((await narrowing.select?.(call, own)) ?? [own]).map(
      (args) => `${runner} ${args.map(quoted).join(" ")}`,
    );
    needed = kept.push(...starts.map((one) => `{ ${placed(step, one)} || failed=1; }`));
  }
  // A runner that fails does not keep the next from naming its tests.
  return needed > 0 && left.size === 0 ? `failed=0; ${kept.slice(0, needed).join(" && ")} && exit $failed` : undefined;
}

function startOf(narrowing: Narrowing | undefined, text: string): number {
  const start = narrowing?.start.exec(text)?.[0];
  return start && `${text} `.startsWith(`${start} `) ? start.split(" ").length : 0;
}

/** Splits off what stands before the program. A coverage tool's threshold must not fail a part of the suite. */
function withoutLaunchers(words: string[]): { launch: string[]; rest: string[] } {
  const [first = ""] = words;
  const taking = (count: number, launch = words.slice(0, count)): { launch: string[]; rest: string[] } => {
    const inner = withoutLaunchers(words.slice(count));
    return { launch: [...launch, ...inner.launch], rest: inner.rest };
  };
  if (isAssignment(first)) return taking(1);
  const launcher = LAUNCHER.exec(words.join(" "))?.[0];
  if (launcher) return taking(launcher.split(" ").length);
  if (/^coverage run (\S+ )*-m /.test(words.join(" ")))
    return { launch: [], rest: ["python3", ...words.slice(words.indexOf("-m"))] };
  const program = words.findIndex((_, index) =>
    RUNNERS.some((runner) => startOf(runner.narrowing, words.slice(index).join(" "))),
  );
  if (first === "c8" && program > 0) return taking(program, words.slice(0, program).filter(isAssignment));
  // nyc may be what loads the project's compiler.
  if (first === "nyc" && program > 0) {
    return taking(program, [
      "nyc",
      "--check-coverage=false",
      ...words.slice(1, program).filter((word) => !word.startsWith("--check-coverage")),
    ]);
  }
  return { launch: [], rest: words };
}

function argumentsOf(
  words: string[],
  { valued, flags, dropped }: Narrowing,
): (Omit<RunnerCall, "read"> & { typedOptions: string[] }) | undefined {
  const found = { options: [] as string[], paths: [] as string[], typedOptions: [] as string[] };
  if (words.some((word) => word === "--" || word.includes("$"))) return undefined;
  for (let index = 0; index < words.length; index++) {
    const word = words[index]!;
    if (!word.startsWith("-")) {
      // The shell reads a bare `**` as `*`.
      found.paths.push(/["']/.test(word) ? unquoted(word) : word.replaceAll("**", "*"));
      continue;
    }
    const mayHaveValue = !word.includes("=") && !(words[index + 1] ?? "-").startsWith("-");
    if (mayHaveValue && !valued.test(word) && !flags.test(word)) return undefined;
    const typed = mayHaveValue && valued.test(word) ? [word, words[++index]!] : [word];
    found.options.push(typed.map(unquoted).join("="));
    if (!dropped?.test(word.split("=", 1)[0]!)) found.typedOptions.push(...typed);
  }
  return found;
}

function placed({ folder, inScript }: Step, command: string): string {
  const above = posix.relative(folder, ".").split("/").filter(Boolean);
  const programs = [0, ...above.map((_, index) => index + 1)].map((up) => `$PWD/${"../".repeat(up)}node_modules/.bin:`);
  const setUp = [
    folder !== "." && `cd ${quoted(folder)}`,
    inScript && `export PATH="${programs.join("")}$PATH"`,
  ].filter(Boolean);
  return setUp.length > 0 ? `(${[...setUp, command].join(" && ")})` : command;
}

function unquoted(word: string): string {
  const [entry = ""] = parse(word);
  return typeof entry === "string" ? entry : "pattern" in entry ? entry.pattern : word;
}

function quoted(word: string): string {
  return /^[\w./=-]+$/.test(word) ? word : quote([word]);
}
