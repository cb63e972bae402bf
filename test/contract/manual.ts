import { readdirSync, readFileSync } from "node:fs";
import { fromMarkdown } from "mdast-util-from-markdown";
import { parse } from "shell-quote";

export const PAGES = [
  ...readdirSync(".").filter((name) => /^(README.*|CHANGELOG)\.md$/.test(name)),
  ...readdirSync("docs").flatMap((name) => (name.endsWith(".md") ? `docs/${name}` : [])),
];

/** A page's Markdown nodes of these types, in order. */
export function nodesOf(page, ...types) {
  const all = (node) => [node, ...(node.children ?? []).flatMap(all)];
  return all(fromMarkdown(readFileSync(page, "utf8"))).filter(({ type }) => types.includes(type));
}

export const blocksOf = (page) => nodesOf(page, "code").flatMap(({ lang, value }) => (lang === "sh" ? value : []));

/** The words of each simple command in a script. A variable stays as it is written. */
export function commandsIn(script: string): string[][] {
  const commands: string[][] = [];
  for (const line of script.replaceAll("\\\n", " ").split("\n")) {
    commands.push([]);
    for (const token of parse(line, (name) => `$${name}`)) {
      if (typeof token === "string") commands.at(-1)!.push(token);
      else if ("pattern" in token) commands.at(-1)!.push(token.pattern);
      else commands.push([]);
    }
  }
  return commands.filter((words) => words.length > 0);
}
