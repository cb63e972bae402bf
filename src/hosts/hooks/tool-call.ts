import { homedir } from "node:os";
import { basename, resolve } from "node:path";
import type { permissionsOf } from "../../core/queries.js";

/** One call of a tool by a host's agent. `output` and `error` are there once it is over. */
export interface ToolCall {
  tool: string;
  args: Record<string, unknown>;
  output: string;
  error?: string;
}

export type Permission = keyof ReturnType<typeof permissionsOf>;

/** A call by which a session takes a run up. Looking at a run is none. */
export interface Claim {
  verb: "begin" | "add" | "work";
  /** Missing in an MCP call that names none, for which the server keeps the last one. */
  dir?: string;
  run?: string;
}

const OUR_TOOL = /longrun\W*_*(begin|task_add|task_done)$/;
const OUR_PROGRAM = /^(copilot-)?longrun(\.js)?$/;
const VERBS: Record<string, Claim["verb"]> = {
  begin: "begin",
  init: "begin",
  task_add: "add",
  task_start: "work",
  task_done: "work",
};
const STARTS_ANOTHER = /^(sudo|doas|nohup|xargs|env|setsid|stdbuf)$/;
const OF_INTEREST = /^(git|gh|node|(ba|z|da)?sh|(copilot-)?longrun)$/;
/** GitHub's MCP server can do the same without a shell. */
const GITHUB_TOOLS: [RegExp, Permission][] = [
  [/(create|merge)_pull_request$/, "allowPR"],
  [/(push_files|create_or_update_file)$/, "allowPush"],
];

/** What the call needs leave for. Only what is written out is seen: a script or an alias is not. */
export async function permissionsFor(call: ToolCall): Promise<Permission[]> {
  const commands = await commandsIn(call, /\b(git|gh)\b/);
  const typed = commands.flatMap(([program = "", ...words]): Permission | [] => {
    const [verb, next] = operandsIn(words);
    if (basename(program) === "gh") return verb === "pr" && /^(create|new|merge)$/.test(next ?? "") ? "allowPR" : [];
    if (basename(program) !== "git") return [];
    return verb === "commit" ? "allowCommit" : verb === "push" ? "allowPush" : [];
  });
  return [...typed, ...GITHUB_TOOLS.flatMap(([name, permission]) => (name.test(call.tool) ? permission : []))];
}

export async function claimIn(call: ToolCall, cwd: string): Promise<Claim | undefined> {
  const text = (value: unknown): string | undefined => (typeof value === "string" && value.trim()) || undefined;
  const byTool = VERBS[OUR_TOOL.exec(call.tool)?.[1] ?? ""];
  const named = text(call.args.dir);
  if (byTool) return { verb: byTool, dir: named && folderFrom(cwd, named), run: text(call.args.run) };
  let dir = cwd;
  for (const words of await commandsIn(call, /longrun.*\b(init|task)\b/s)) {
    if (words[0] === "cd" && words[1]) dir = folderFrom(dir, words[1]);
    // It may be written `longrun`, or in full, after the path of Node.
    const at = words.slice(0, 2).findIndex((word) => OUR_PROGRAM.test(basename(word)));
    const isRun = at === 0 || (at === 1 && basename(words[0]!).startsWith("node"));
    const [name = "", action] = isRun ? operandsIn(words.slice(at + 1)) : [];
    const key = name === "task" ? `task_${action}` : name;
    if (Object.hasOwn(VERBS, key))
      return { verb: VERBS[key]!, dir: folderFrom(dir, valueOf("--dir", words) ?? "."), run: valueOf("--run", words) };
  }
  return undefined;
}

/** Those that do something. The shell parser is loaded only for a command that may matter. */
async function commandsIn({ args: { command } }: ToolCall, mayMatter: RegExp): Promise<string[][]> {
  if (typeof command !== "string" || !mayMatter.test(command)) return [];
  const { callsIn } = await import("../../checks/guard/shell.js");
  const within = (script: string): string[][] =>
    callsIn(withoutDocuments(script)).flatMap(({ words }) => {
      const start = STARTS_ANOTHER.test(basename(words[0] ?? ""))
        ? words.findIndex((word) => OF_INTEREST.test(basename(word)))
        : 0;
      const own = words.slice(Math.max(0, start));
      if (own[0] === "eval") return within(own.slice(1).join(" "));
      const flag = /^(ba|z|da)?sh$/.test(basename(own[0] ?? "")) ? own.findIndex((word) => /^-\w*c$/.test(word)) : -1;
      if (flag > 0) return within(own[flag + 1] ?? "");
      return own.some((word, index) => /^(--dry-run|--help|-h)$/.test(word) && !/^-\w*m$/.test(own[index - 1] ?? ""))
        ? []
        : [own];
    });
  return within(command);
}

/** A here-document is text, such as a README that tells of `git push`. */
function withoutDocuments(script: string): string {
  return script.replace(/<<-?\s*(["']?)(\w+)\1([^\n]*)\n(?:[^]*?\n)??\t*\2(?=\n|$)/g, "$3");
}

/** The words that are neither options nor the values of those that come before a subcommand. */
function operandsIn(words: string[]): string[] {
  const takesValue = /^(-[CcR]|--(git-dir|work-tree|namespace|repo))$/;
  return words.filter((word, index) => !word.startsWith("-") && !takesValue.test(words[index - 1] ?? ""));
}

function folderFrom(dir: string, typed: string): string {
  return resolve(dir, typed.replace(/^(~|\$HOME)(?=\/|$)/, homedir));
}

function valueOf(flag: string, words: string[]): string | undefined {
  const joined = words.find((word) => word.startsWith(`${flag}=`));
  return words.includes(flag) ? words[words.indexOf(flag) + 1] : joined?.slice(flag.length + 1);
}
