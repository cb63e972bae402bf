import { posix } from "node:path";
import picomatch from "picomatch";
import { parseManifest, scriptsOf } from "./fields.js";
import { includesOf, MAKEFILES, reachInMakefile } from "./makefile.js";
import { isBareChecker, isProduct, soundsExpected, soundsLikeCheck } from "./paths.js";
import { callsIn, inFolder } from "./shell.js";
import { reachInTasks, TASK_RUNNERS } from "./task-runners.js";
import { definitionsOf, isUnderstood } from "./unfollowed.js";

export type ReadText = (side: "before" | "after", path: string) => Promise<string | undefined>;

/** What the commands lead to, in the tree as it was. */
export interface Reach {
  /** Scripts that give a verdict, expected outputs, and named tests (files or folders). */
  files: Set<string>;
  /** Files that change a runner by being there at all. */
  overrides: Set<string>;
  programs: Set<string>;
  commands: Set<string>;
  /** By package.json, makefile or task runner's file: the scripts, the rules and variables, or the tasks. */
  parts: Map<string, Set<string>>;
  /** By command that cannot be followed all the way: the text that may name what it runs. */
  unfollowed: Map<string, string>;
}

interface Place {
  reach: Reach;
  read: ReadText;
  /** The folders above changed files: the only workspace packages that can matter. */
  folders: string[];
  seen: Set<string>;
  cwd: string;
  judged: boolean;
  /** Within a script that judges, other programs are on trial unless named as checks. */
  inScript: boolean;
}

export async function follow(commands: string[], folders: string[], read: ReadText): Promise<Reach> {
  const reach: Reach = {
    files: new Set(),
    overrides: new Set(),
    programs: new Set(),
    commands: new Set(),
    parts: new Map(),
    unfollowed: new Map(),
  };
  const place = { reach, read, folders, seen: new Set<string>(), cwd: ".", judged: false, inScript: false };
  for (const command of commands) await followCommand(command, place);
  return reach;
}

async function followCommand(command: string, place: Place): Promise<void> {
  const key = JSON.stringify([command, place.cwd, place.judged, place.inScript]);
  // The bound ends a script that calls itself from ever deeper folders.
  if (place.seen.has(key) || place.seen.size > 20_000 || place.cwd.length > 500) return;
  place.seen.add(key);
  place.reach.commands.add(command);
  const cwds = [place.cwd];
  for (const { words, judged, depth } of callsIn(command)) {
    cwds.length = Math.min(cwds.length, depth + 1);
    const here = {
      ...place,
      cwd: cwds.findLast(Boolean) ?? ".",
      judged: (judged || place.judged) && !isBareChecker(words),
    };
    if (words[0] !== "cd" && words[0] !== "pushd") await followCall(words, here);
    else if (words[1] && !words[1].includes("$")) cwds[depth] = resolve(here, words[1]);
  }
}

const TEST_RUNNER = /^(pytest|unittest|jest|vitest|mocha|ava|tap|tape|bats|rspec)$/;
const PYTHON_TOOL = /^(pytest|unittest|coverage|tox|nox|mypy|ruff|flake8|pylint|pyright)$/;

async function followCall([path, ...args]: string[], place: Place): Promise<void> {
  if (!path) return;
  const { reach } = place;
  const program = posix.basename(path);
  const operands = args.filter((arg) => !arg.startsWith("-"));
  reach.programs.add(program === "vue-tsc" ? "tsc" : program);
  for (const file of valuesOf(args, /^(--config(-file)?|--rcfile|--require|--import|--loader|-[cr])$/)) {
    if (/^[\w./-]+\.\w+$/.test(file) && TAKES_CONFIG.test(program)) addFile(file, place);
  }
  const call = [program, ...args].join(" ");
  if (await followTaskRunner(call, place)) return;
  if (/^(g?make|turbo|lerna|nx)$/.test(program)) reach.unfollowed.set(program, "");
  if (/^(npm|pnpm|yarn|bun)$/.test(program)) await followPackageManager(program, args, place);
  else if (/^(run-[sp]|npm-run-all2?)$/.test(program)) await followScripts(operands, [place.cwd], place);
  else if (/^(turbo|lerna|nx)$/.test(program)) await followScripts(operands, place.folders.slice(1), place);
  else if (program === "concurrently") {
    for (const command of operands) await followCommand(command.replace(/^npm:/, "npm run "), place);
  } else if (/^g?make$/.test(program)) await followMake(args, place);
  else if (/^(python[\d.]*|coverage)$/.test(program)) await followPython(args, place);
  else if (/^(node|tsx|ts-node|deno)$/.test(program)) await followNode(args, place);
  else if (/^((ba|z|da)?sh|source|\.)$/.test(program)) {
    const script = operands.find((operand) => operand !== "pipefail") ?? "";
    if (args.some((arg) => /^-\w*c$/.test(arg))) await followCommand(script, place);
    else if (!args.includes("-n")) await followScriptFile(script, place);
  } else if (/^(ruby|perl|php)$/.test(program)) {
    if (!args.some((arg) => /^-[ecl]$/.test(arg))) addFile(operands[0] ?? "", place);
  } else if (/^(diff|cmp)$/.test(program) || (program === "git" && args[0] === "diff")) {
    for (const file of operands.filter(soundsExpected)) reach.files.add(resolve(place, file));
  } else if (TEST_RUNNER.test(program)) {
    for (const test of operands.filter(soundsLikeCheck)) reach.files.add(resolve(place, test.split("::")[0] ?? ""));
  } else if (path.includes("/") && !/^\/|(^|\/)(node_modules|\.?venv)\//.test(path)) {
    await followScriptFile(path, place);
    if (/^(rake|rails)$/.test(program)) await noteUnfollowed(call, place);
  } else await noteUnfollowed(call, place);
}

async function followTaskRunner(call: string, place: Place): Promise<boolean> {
  const runner = TASK_RUNNERS.find((each) => each.call.test(call));
  if (!runner) return false;
  place.reach.unfollowed.set(call, call);
  const goals = call.replace(runner.call, "").match(/(?<!\S)\w[\w:-]*(?!\S)/g) ?? [];
  for (const path of runner.files.map((name) => resolve(place, name))) {
    const text = await place.read("before", path);
    if (text === undefined) continue;
    const { parts, commands } = reachInTasks(runner.tasksIn(text), goals);
    if (parts.length > 0 || call.startsWith("deno test")) addParts(path, parts, place);
    for (const command of commands) await followCommand(command, place);
    break;
  }
  return true;
}

async function noteUnfollowed(call: string, place: Place): Promise<void> {
  if (place.judged || isUnderstood(call)) return;
  const texts = await Promise.all(definitionsOf(call).map((name) => place.read("before", resolve(place, name))));
  place.reach.unfollowed.set(call, [call, ...texts].join("\n"));
  const commands = texts.join("\n").match(/\b(npm|pnpm|yarn|make|just) [\w: -]+/g) ?? [];
  for (const command of commands) await followCommand(command, place);
}

const TAKES_CONFIG = /^(node|tsx|pytest|jest|vitest|mocha|ava|playwright|eslint|ruff|mypy|flake8|pylint|tox)$/;

async function followPackageManager(program: string, args: string[], place: Place): Promise<void> {
  const own = args.includes("--") ? args.slice(0, args.indexOf("--")) : args;
  const folderFlag = /^(--prefix|--dir|--cwd|-C)$/;
  const filterFlag = /^(-w|--workspace|--filter|-F|workspace)$/;
  const here = { ...place, cwd: resolve(place, valuesOf(own, folderFlag)[0] ?? ".") };
  const isValue = (index: number) => [folderFlag, filterFlag].some((flag) => flag.test(own[index - 1] ?? ""));
  const at = own.findIndex((arg, index) => !/^(-|(run|run-script|workspaces?|foreach)$)/.test(arg) && !isValue(index));
  const name = own[at];
  if (!name) return;
  const spread = own.some((arg) => /^(-ws?|-r|-F|--recursive|--filter|(--)?workspaces?)(=|$)/.test(arg));
  const folders = spread ? place.folders : [here.cwd];
  const found = await followScripts([program === "npm" && name === "t" ? "test" : name], folders, here);
  // These run an installed program, and Bun a file, when there is no such script.
  if (found || program === "npm") return;
  if (program === "bun" && /\.\w+$/.test(name)) addFile(name, here);
  else await followCall(own.slice(at), here);
}

async function followScripts(patterns: string[], folders: string[], place: Place): Promise<boolean> {
  let found = false;
  const matches = (name: string) =>
    patterns.some((pattern) => pattern === name || (pattern.includes("*") && picomatch.isMatch(name, pattern)));
  for (const cwd of folders) {
    const path = posix.join(cwd, "package.json");
    const scripts = scriptsOf(parseManifest(await place.read("before", path)));
    const names = [...scripts.keys()].filter(matches).flatMap((name) => [`pre${name}`, name, `post${name}`]);
    addParts(path, names, place);
    // A script that the work brought is not part of the test baseline, but it may lead to new tests.
    const source = names.length > 0 ? scripts : scriptsOf(parseManifest(await place.read("after", path)));
    for (const [name, command] of source) {
      if (!names.includes(name) && !matches(name)) continue;
      found = true;
      await followCommand(command, { ...place, cwd });
    }
  }
  return found;
}

async function followMake(args: string[], place: Place): Promise<void> {
  const here = { ...place, cwd: resolve(place, valuesOf(args, /^(-C|--directory)$/)[0] ?? ".") };
  const named = valuesOf(args, /^(-f|--file)$/);
  const goals = args.filter((arg, index) => !/^-|=|^\d+$/.test(arg) && !/^-[Cf]$/.test(args[index - 1] ?? ""));
  const paths = (named.length > 0 ? named : MAKEFILES).map((name) => resolve(here, name));
  // The usual name is asked for first, to save reads; one that make would prefer to it is an override.
  for (const path of paths.toReversed()) {
    const text = await place.read("before", path);
    if (text === undefined) continue;
    for (const preferred of paths.slice(0, paths.indexOf(path))) place.reach.overrides.add(preferred);
    const included = includesOf(text).map((name) => resolve(here, name));
    const more = await Promise.all(included.map((file) => place.read("before", file)));
    const { parts, commands } = reachInMakefile([text, ...more].join("\n"), goals);
    for (const file of [path, ...included.filter((_, index) => more[index])]) addParts(file, parts, place);
    for (const command of commands) await followCommand(command, here);
    return;
  }
}

async function followPython(args: string[], place: Place): Promise<void> {
  const at = args.findIndex((arg, index) => /^(-[cm]$|[^-])/.test(arg) && !/^-[WX]$/.test(args[index - 1] ?? ""));
  const [first = "", module = "", ...rest] = args.slice(Math.max(at, 0));
  if (first === "run") return followPython(args.slice(at + 1), place);
  if (first !== "-m") return addFile(first, place);
  const base = module.replaceAll(".", "/");
  if (!PYTHON_TOOL.test(module)) return [`${base}.py`, `${base}/__main__.py`].forEach((file) => addFile(file, place));
  // With -m, the current folder is searched before the installed tool.
  for (const file of [".py", "/__init__.py", "/__main__.py"]) place.reach.overrides.add(resolve(place, base + file));
  await followCall([module, ...rest], place);
}

async function followNode(args: string[], place: Place): Promise<void> {
  const takesValue = /^(-r|--(require|import|loader|env-file|test-reporter|test-name-pattern))$/;
  const isOperand = (arg: string, index: number) => !/^(-|run$)/.test(arg) && !takesValue.test(args[index - 1] ?? "");
  const options = args.slice(0, Math.max(args.findIndex(isOperand), 0));
  const [script, ...more] = args.filter(isOperand);
  if (!script || options.some((option) => /^(-[epc]|-pe|--(eval|print|check))$/.test(option))) return;
  if (options.includes("--run")) await followScripts([script], [place.cwd], place);
  else if (options.includes("--test")) {
    const tests = [script, ...more].filter((test) => /\.\w+$/.test(test) || soundsLikeCheck(test));
    for (const test of tests) place.reach.files.add(resolve(place, test));
  } else addFile(/\.\w+$/.test(script) ? script : `${script}.js`, place);
}

async function followScriptFile(file: string, place: Place): Promise<void> {
  addFile(file, place);
  const path = resolve(place, file);
  if (!place.reach.files.has(path) || !/(^|\/)[^./]+$|\.(ba)?sh$/.test(path) || /(mvn|gradle)w$/.test(path)) return;
  const text = (await place.read("before", path)) ?? "";
  const isShell = !text.includes("\0") && (!text.startsWith("#!") || /^#!.*sh\b/.test(text));
  const folder = posix.relative(`/${place.cwd}`, `/${posix.dirname(path)}`) || ".";
  if (isShell) await followCommand(inFolder(text, folder), { ...place, inScript: true });
}

function addFile(file: string, place: Place): void {
  const path = resolve(place, file);
  if (!/^[^-]/.test(file) || place.judged || isProduct(path)) return;
  if (!place.inScript || soundsLikeCheck(path)) place.reach.files.add(path);
}

function addParts(path: string, names: string[], { reach }: Place): void {
  reach.parts.set(path, new Set([...(reach.parts.get(path) ?? []), ...names]));
}

/** The values of an option, written `--name value` or `--name=value`. */
function valuesOf(args: string[], flag: RegExp): string[] {
  return args.flatMap((arg, index) => {
    const [name = "", value] = arg.split("=");
    return flag.test(name) ? (value ?? args[index + 1] ?? []) : [];
  });
}

function resolve(place: Place, path: string): string {
  return posix.join(place.cwd, path).replace(/\/$/, "");
}
