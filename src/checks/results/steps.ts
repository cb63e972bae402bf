import { posix } from "node:path";
import { parseManifest, scriptsOf } from "../guard/fields.js";

export type ReadFile = (path: string) => Promise<string | undefined>;

/** One program of a command, with its words as they were typed. */
export interface Step {
  words: string[];
  folder: string;
  /** It is part of a package's script, where the package's programs are on the PATH. */
  inScript: boolean;
}

const TOKEN = /(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s'"\\;&|<>()#])+|&&|\S|\n/g;
const RUNS_SCRIPT =
  /^(?:(?:npm|pnpm|yarn) (?:run(?:-script)? )?|bun run |node --run )(?:(?:-s|--silent) )?(\w[\w:.-]*)(?: (?:-s|--silent))?(?: |$)/;
const RUNS_SCRIPTS = /^(run-[sp]|npm-run-all2?)$/;
const FORMATTER = / \| *(tap-[\w-]+|faucet|tnyan)\s*$/;
const MOST_DEPTH = 6;

/** A chain of `&&`, with scripts put in place of their calls. Nothing for a command that does more with the shell. */
export async function stepsOf(command: string, read: ReadFile, folder = ".", depth = 0): Promise<Step[] | undefined> {
  const tokens: string[] = command.trim().replace(FORMATTER, "").match(TOKEN) ?? [];
  if (depth > MOST_DEPTH || tokens.some((token) => /^[\n'"\\;&|<>()#]$|`|\$\(|\$\{?npm_/.test(token))) return undefined;
  const calls: string[][] = [[]];
  for (const token of tokens) {
    if (token === "&&") calls.push([]);
    else calls.at(-1)!.push(token);
  }
  const steps: Step[] = [];
  for (const words of calls) {
    if (words[0] === "cd" && words.length === 2 && /^\w[\w./-]*$/.test(words[1]!)) {
      folder = posix.join(folder, words[1]!);
      continue;
    }
    if (/^(cd|export|source|\.|set|unset)$|^$/.test(words[0] ?? "") || words.every(isAssignment)) return undefined;
    const inner = await scriptStepsOf({ words, folder, inScript: depth > 0 }, read, depth);
    if (!inner) return undefined;
    steps.push(...inner);
  }
  return steps;
}

export function isAssignment(word: string): boolean {
  return /^\w+=/.test(word);
}

async function scriptStepsOf(step: Step, read: ReadFile, depth: number): Promise<Step[] | undefined> {
  const start = step.words.findIndex((word) => !isAssignment(word) && word !== "cross-env");
  const [variables, call] = [step.words.slice(0, start).filter(isAssignment), step.words.slice(start)];
  const scripts = scriptsOf(parseManifest(await read(posix.join(step.folder, "package.json"))));
  const [matched = "", given = ""] = RUNS_SCRIPT.exec(call.join(" ")) ?? [];
  const name = given === "t" ? "test" : given;
  const extra = call.slice(matched.trim().split(" ").length);
  let command: string;
  if (RUNS_SCRIPTS.test(call[0] ?? "") && call.slice(1).every((one) => scripts.has(one))) {
    command = call
      .slice(1)
      .map((one) => `npm run ${one}`)
      .join(" && ");
  } else if (scripts.has(name)) {
    // An option before `--` is the package manager's own, and Plug'n'Play has no folder of programs.
    if ((extra[0] !== "--" && extra.some((word) => word.startsWith("-"))) || (await read(".pnp.cjs"))) return undefined;
    const script = [scripts.get(name), ...extra.filter((word) => word !== "--")].join(" ");
    command = [scripts.get(`pre${name}`), script, scripts.get(`post${name}`)].filter(Boolean).join(" && ");
  } else return [step];
  const steps = await stepsOf(command, read, step.folder, depth + 1);
  return steps?.map((inner) => ({ ...inner, words: [...variables, ...inner.words] }));
}
