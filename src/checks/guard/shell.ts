import { type ParseEntry, parse } from "shell-quote";

/** One program and its arguments, out of a shell command. */
export interface Call {
  words: string[];
  /** Something else judges its output or status, so it is on trial and gives no verdict. */
  judged: boolean;
  /** How many subshells it is in: a `cd` lasts only to the end of its own. */
  depth: number;
}

interface Step extends Call {
  piped?: boolean;
  outputFile?: string;
}

/** Only what is written out is followed: functions are not, nor variables whose value is computed. */
export function callsIn(command: string): Call[] {
  const steps = withVariables(command)
    .replace(/\\\r?\n/g, " ")
    .split(/\r?\n/)
    .reduce(joinQuotedLines, [])
    .flatMap(stepsIn);
  return steps.map((step, index) => {
    const next = steps[index + 1];
    const piped = step.piped && !["tee", "tail", "head", "cat"].includes(next?.words[0] ?? "");
    const passedOn = step.piped && next?.piped;
    const statusTested = next?.words[0] !== "exit" && next?.words.some((word) => word === "$?");
    const readsOutput = (later: Step) => later.words[0] !== "cat" && later.words.includes(step.outputFile ?? "\0");
    const captured = step.outputFile !== undefined && steps.slice(index + 1).some(readsOutput);
    const judged = Boolean(step.judged || piped || passedOn || statusTested || captured || step.words[0] === "!");
    return { words: unwrap(step.words), judged, depth: step.depth };
  });
}

/** A script that asks for its own folder is told. */
export function inFolder(script: string, folder: string): string {
  const own = /\$\(dirname (?:-- )?"?\$(?:0|\{0\}|\{BASH_SOURCE(?:\[0\])?\})"?\)/g;
  return script.replace(own, () => folder).replace(/\$\(cd "?([\w./-]+)"? *(?:&&|;) *pwd\)/g, "$1");
}

function withVariables(command: string): string {
  const assigned = command.matchAll(/(?<=^|[\s;])(\w+)=(?:"([\w./ -]+)"|'([\w./ -]+)'|([\w./-]+))(?=$|[\s;])/g);
  const values = new Map([...assigned].map(([, name, ...value]) => [name, value.join("")]));
  return command.replace(/\$(?:(\w+)|\{(\w+)\})/g, (use, bare, braced) => values.get(bare ?? braced) ?? use);
}

/** A line break inside quotes, as in a long `node -e "…"`, does not end the command. */
function joinQuotedLines(lines: string[], line: string): string[] {
  const unclosed = /["']/.test(lines.at(-1)?.replace(/\\.|"(?:\\.|[^"\\])*"|'[^']*'|(^|\s)#.*/g, "") ?? "");
  const joined = unclosed && (lines.at(-1)?.length ?? 0) < 10_000;
  lines.push(joined ? `${lines.pop()} ${line}` : line);
  return lines;
}

function stepsIn(line: string): Step[] {
  const steps: Step[] = [];
  const captures: boolean[] = [];
  let step: Step | undefined;
  let redirect: string | undefined;
  for (const token of tokensOf(line)) {
    if (typeof token !== "string" && "comment" in token) break;
    if (typeof token === "string" || token.op === "glob") {
      const word = typeof token === "string" ? token : token.pattern;
      if (!step) steps.push((step = { words: [], judged: captures.includes(true), depth: captures.length }));
      if (redirect === undefined || redirect === "<") step.words.push(word);
      else if (redirect !== ">&" && word !== "/dev/null") step.outputFile ??= word;
      redirect = undefined;
    } else if ([">", ">>", ">&", "<"].includes(token.op)) {
      if (/^[12]$/.test(step?.words.at(-1) ?? "")) step?.words.pop();
      redirect = token.op;
    } else {
      const op: string = token.op;
      if (op === "(" || op === "<(") captures.push(op === "<(" || Boolean(step?.words.at(-1)?.endsWith("$")));
      if (op === ")") captures.pop();
      const last = steps.at(-1);
      if (last && (op === "|" || op === "|&")) last.piped = true;
      // What follows `<(…)` is more arguments of the program before it.
      step = op === ")" ? steps.findLast((outer) => outer.depth === captures.length && !outer.judged) : undefined;
    }
  }
  return steps;
}

function tokensOf(line: string): ParseEntry[] {
  try {
    return parse(line.replace(/`([^`]*)`/g, "$$($1)"), (name) => (name === "PWD" ? "." : `$${name}`));
  } catch {
    return [];
  }
}

const KEYWORD = /^(if|then|else|elif|do|while|until|!|\{|\w+=.*)$/s;
const WRAPPER = /^(env|cross-env|time|timeout|nice|exec|command|xvfb-run|npx|bunx|uvx|c8|nyc)$/;
const WRAPPER_WITH_VERB = /^((uv|poetry|pipenv|pdm|hatch) run|(npm|pnpm|yarn|bundle) (exec|dlx))$/;

/** Drops what only starts another program: `CI=1 timeout 60 npx jest` is `jest`. */
function unwrap(words: string[]): string[] {
  let start = 0;
  for (;;) {
    const word = words[start] ?? "";
    const isOption = start > 0 && /^(-|\d+[smh]?$)/.test(word);
    if (WRAPPER_WITH_VERB.test(`${word} ${words[start + 1]}`) || (isOption && /^--(with|extra|group)$/.test(word))) {
      start += 2;
    } else if (isOption || KEYWORD.test(word) || WRAPPER.test(word)) start += 1;
    else return words.slice(start);
  }
}
