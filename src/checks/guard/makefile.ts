import { soundsLikeCheck } from "./paths.js";
import { restoreSpans, type Span } from "./spans.js";

/** In the order in which make looks for them. */
export const MAKEFILES = ["GNUmakefile", "makefile", "Makefile"];

/** Settings that can make any failing recipe pass. */
const SWITCHES = ["SHELL=", ".SHELLFLAGS=", "MAKEFLAGS=", ".IGNORE", ".ONESHELL"];
const COMPILES = /\$@|\s-o\s|\$[({](CC|CXX)[)}]/;
const VARIABLE = /\$[({](\w+)[)}]/g;

/** A rule under its targets, or a variable under "NAME=". */
interface Entry extends Span {
  names: string[];
  /** A rule's prerequisites or a variable's value. */
  value: string;
  recipe: string[];
}

/** The rules and variables that decide the goals' verdict, and their commands. Rules that compile are left out. */
export function reachInMakefile(text: string, goals: string[]): { parts: string[]; commands: string[] } {
  const entries = entriesOf(text);
  const named = (name: string) => entries.filter((entry) => entry.names.includes(name));
  const first = entries.find((entry) => !/^\.|[=%]/.test(entry.key))?.names.slice(0, 1) ?? [];
  const wanted = goals.length > 0 ? goals : first;
  const parts = new Set(wanted);
  const commands: string[] = [];
  const expand = (line: string) =>
    line.replace(VARIABLE, (use, name: string) =>
      name === "MAKE" ? "make" : (named(`${name}=`).at(-1)?.value ?? use),
    );
  for (const name of parts) {
    for (const rule of name.endsWith("=") ? [] : named(name)) {
      for (const needed of expand(rule.value).split(/\s+/)) {
        if (!named(needed).some((entry) => entry.recipe.some((line) => COMPILES.test(line)))) parts.add(needed);
      }
      for (const line of rule.recipe) {
        commands.push(
          expand(expand(line))
            .replace(/^[\s@+-]+/, "")
            .replaceAll("$$", "$"),
        );
        if (!COMPILES.test(line)) for (const [, variable] of line.matchAll(VARIABLE)) parts.add(`${variable}=`);
      }
    }
  }
  // A goal that had no rule is the work's to write.
  const existing = [...parts].filter((name) => named(name).length > 0);
  return { parts: existing.length > 0 ? [...existing, ...SWITCHES] : [], commands };
}

export function includesOf(text: string): string[] {
  return [...text.matchAll(/^[-s]?include[ \t]+([^#\r\n]+)/gm)].flatMap(([, names = ""]) => names.trim().split(/\s+/));
}

export function restoreMakefile(before: string, after: string, parts: Set<string>): string {
  const known = new Set(before.split(/[\s:]+/));
  return restoreSpans(before, after, {
    find: (text) => entriesOf(text).filter((entry) => entry.names.some((name) => parts.has(name))),
    // A new prerequisite, source file or library is part of the build, not of the verdict.
    essence(text) {
      const [head = "", ...recipe] = text.replace(/\\\r?\n/g, " ").split("\n");
      const isRule = /^[^=]*:(?!:*=)/.test(head) && !head.includes(";");
      const headWords = head.split(/[\s:]+/).filter((word, index) => index === 0 || !isRule || known.has(word));
      const words = [...headWords, ...recipe.flatMap((line) => line.split(/\s+/))];
      const isSource = (word: string) => /\.(c|cc|cpp|h|o)$|^-[lI]\w/.test(word) && !soundsLikeCheck(word);
      return words.filter((word) => word && !isSource(word)).join(" ");
    },
  });
}

function entriesOf(text: string): Entry[] {
  const entries: Entry[] = [];
  let rule: Entry | undefined;
  for (const match of text.matchAll(/(?:\\\r?\n|[^\n])+\n?/g)) {
    const line = match[0].replace(/\\\r?\n/g, " ").trimEnd();
    const span = { start: match.index, end: match.index + match[0].length };
    if (rule && line.startsWith("\t")) {
      rule.recipe.push(line);
      rule.end = span.end;
    } else if (!/^\s*(#|$)/.test(line)) {
      const [, variable, value = ""] = /^(?:(?:export|override) +)?([\w.]+)\s*[:?+!]*=\s*(.*)/.exec(line) ?? [];
      const [, targets, needs = "", inline] = /^([^\s:=][^:=]*)::?([^;#]*)(?:;(.*))?/.exec(line) ?? [];
      rule = undefined;
      if (variable) entries.push({ ...span, key: `${variable}=`, names: [`${variable}=`], value, recipe: [] });
      else if (targets) {
        const names = targets.trim().split(/\s+/);
        entries.push((rule = { ...span, key: names.join(" "), names, value: needs, recipe: inline ? [inline] : [] }));
      }
    }
  }
  return entries;
}
