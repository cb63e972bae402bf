import { unescape as decodeEscapes } from "node:querystring";
import type { Nodes } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { toString as textOf } from "mdast-util-to-string";

export interface Citation {
  /** For a file, its path: decoded, and without `repo://`, `file://`, a line number or a #fragment. */
  url: string;
  title?: string;
  kind: "web" | "file";
}

/** Runs up to white space, quotes, a table's bar, or Chinese and other full-width punctuation. */
const BARE_URL =
  /(?:https?|repo|file):\/\/(?:(?![,;](?:https?|repo):)[^\s<>"`|\\\u2014-\u2027\u3000-\u303f\uff00-\uffef])+/gi;
const CLOSERS: Record<string, string> = { ")": "(", "]": "[", "}": "{" };

/** What a document cites, once each, in the order of first mention. Pictures and code blocks cite nothing. */
export function citationsIn(markdown: string): Citation[] {
  // Footnotes would be read as link definitions, and emphasis would cut a URL at its underscores.
  const text = markdown.replace(/^ {0,3}\[\^[^\]\n]+\]:/gm, "\n");
  const nodes = flatten(fromMarkdown(text, { extensions: [{ disable: { null: ["attention"] } }] }));
  const definitions = new Map(nodes.flatMap((node) => (node.type === "definition" ? [[node.identifier, node]] : [])));
  const found = new Map<string, Citation>();
  const add = (target: string, label?: string | null) => {
    const citation = classify(target);
    if (!citation || found.get(citation.url)?.title) return;
    const title = label?.replace(/\s+/g, " ").replace(/^[*_ ]+|[*_ ]{1,4}$/g, "");
    const isTelling = title && title !== target && !/^\[?\d+\]?$/.test(title);
    found.set(citation.url, isTelling ? { ...citation, title } : citation);
  };

  for (const node of nodes) {
    if (node.type === "link") {
      add(node.url, textOf(node));
      add(node.url, node.title);
    } else if (node.type === "linkReference") {
      const { url = "", title } = definitions.get(node.identifier) ?? {};
      // "[1]: 王小波《沉默的大多数》" has the form of a definition, but names no file.
      if (!/[/.]/.test(url)) continue;
      add(url, textOf(node));
      add(url, title);
    } else if (node.type === "text") for (const url of bareUrls(node.value)) add(url);
    else if (node.type === "inlineCode" && bareUrls(node.value)[0] === node.value) add(node.value);
    else if (node.type === "html") {
      const html = node.value.replace(/<!--.*?(-->|$)|<(pre|code|script)\b.*?(<\/\2>|$)/gis, "");
      for (const [, url = ""] of html.matchAll(/<a\s[^<>]*?href=["']([^"']+)/gi)) add(url.replaceAll("&amp;", "&"));
      for (const url of bareUrls(html.replace(/<[^<>]*>/g, " "))) add(url);
    }
  }
  return [...found.values()];
}

/** In document order, without the insides of links, whose text may itself look like a URL. */
function flatten(root: Nodes): Nodes[] {
  const nodes: Nodes[] = [];
  const waiting = [root];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    nodes.push(node);
    if (!("children" in node) || node.type === "link" || node.type === "linkReference") continue;
    for (const child of node.children.toReversed()) waiting.push(child);
  }
  return nodes;
}

function classify(target: string): Citation | undefined {
  const url = target.trim().replace(/^(\/\/|(?=www\.))/, "https://");
  if (/^https?:\/\//i.test(url)) return URL.canParse(url) ? { url, kind: "web" } : undefined;
  const path = url.replace(/^(repo|file):\/\//i, "").replace(/[?#].*|(:\d+(-\d+)?){1,2}$/s, "");
  const hasOtherScheme = /^[a-z][a-z\d+.-]+:/i.test(path) || /^(tel|sms):/i.test(url);
  return path && !hasOtherScheme ? { url: decodeEscapes(path), kind: "file" } : undefined;
}

function bareUrls(text: string): string[] {
  const urls: string[] = [];
  const pattern = new RegExp(BARE_URL);
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const url = withoutTail(match[0].slice(0, 4000));
    urls.push(url);
    // What was cut off may hold the next URL.
    pattern.lastIndex = match.index + url.length;
  }
  return urls;
}

/** Cuts a bare URL where the sentence takes over: a bracket that it did not open, Chinese words, a full stop. */
function withoutTail(candidate: string): string {
  // Chinese has no spaces, so its words count as part of a URL only where they open a segment, or in an encyclopedia.
  const opensSegment = /[/=#]\p{Script=Han}|\/(wiki|item)\//u.exec(candidate)?.index ?? candidate.length;
  const firstHan = candidate.search(/\p{Script=Han}/u);
  let url = firstHan >= 0 && firstHan < opensSegment ? candidate.slice(0, firstHan) : candidate;

  const opened: number[] = [];
  for (const { 0: bracket, index } of url.matchAll(/[()[\]{}]/g)) {
    if (!CLOSERS[bracket]) opened.push(index);
    else if (url[opened.at(-1) ?? -1] === CLOSERS[bracket]) opened.pop();
    else {
      opened.push(index);
      break;
    }
  }
  url = url.slice(0, opened[0]).replace(/(\[\^?\d+\])+$/, "");
  return url.replace(/[.,;:!?'*_~]{1,20}$/, "");
}
