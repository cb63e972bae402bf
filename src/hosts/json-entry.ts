import { isDeepStrictEqual } from "node:util";
import { findNodeAtLocation, getNodeValue, type Node, stripComments } from "jsonc-parser";
import { type Entry, isOurServer, lineEndOf, unusable } from "./entry.js";
import { isBare, treeOf, withMember, withoutMember, withValue } from "./json-text.js";

/** One thing of LongRun's in a JSON file: an item of the list at `path`, or the MCP server there. */
export type Member = ListItem | Server;

interface Server {
  path: string[];
  server: { command: string; args: string[] };
  /** Fields that an earlier release wrote. They are taken out, unless the user has changed them. */
  outdated?: Record<string, string>;
}

interface ListItem {
  path: string[];
  item: object;
  isOurs(item: unknown): boolean;
  /** The list holds groups, each with its items under this key. The user may add to the group that LongRun made. */
  group?: string;
}

/** `base` is what the host expects of a new file, such as its version. */
export function jsonEntry(path: string, members: Member[], base: object = {}): Entry {
  const fresh = JSON.stringify(base, null, 2);
  return {
    path,
    put(text) {
      const lead = text.replace(/[^\n]$/, `$&${lineEndOf(text)}`);
      return members.reduce(put, isBlank(text) ? lead + `${fresh}\n`.replaceAll("\n", lineEndOf(text)) : text);
    },
    take(text) {
      const rest = isBlank(text) ? text : members.reduce(take, text);
      return rest !== text && rest.replace(/\s/g, "") === fresh.replace(/\s/g, "") ? "" : rest;
    },
  };
}

function put(text: string, member: Member): string {
  const tree = treeOf(text);
  const isList = "item" in member;
  let node = tree;
  for (const [depth, key] of member.path.entries()) {
    requireType(node, "object", member.path.slice(0, depth));
    const child = findNodeAtLocation(node, [key]);
    if (!child) {
      const value = isList ? [grouped(member)] : member.server;
      const nested = member.path.slice(depth + 1).reduceRight<object>((held, name) => ({ [name]: held }), value);
      return withMember(text, node, key, nested);
    }
    node = child;
  }
  if (isList) requireType(node, "array", member.path);
  const ours = oursIn(tree, member);
  if (!ours && isList) return withMember(text, node, undefined, grouped(member));
  if (!ours) throw unusable("install.foreign-server");
  // Field by field, so that what the user has added to the entry, such as `env` or a comment, stays.
  const fields = isList ? member.item : { command: member.server.command, args: member.server.args };
  for (const [key, value] of Object.entries(fields)) {
    const field = findNodeAtLocation(ours, [key]);
    if (!field) return put(withMember(text, ours, key, value), member);
    if (!isDeepStrictEqual(getNodeValue(field), value)) return put(withValue(text, field, value), member);
  }
  for (const [key, value] of Object.entries((!isList && member.outdated) || {})) {
    const field = findNodeAtLocation(ours, [key]);
    if (field?.value === value) return put(withoutMember(text, field), member);
  }
  return text;
}

/** Takes the member out, and with it the containers that held nothing else. */
function take(text: string, member: Member): string {
  const ours = oursIn(treeOf(text), member);
  if (!ours) return text;
  const isAloneInGroup = "group" in member && ours.parent!.children!.length === 1;
  let rest = withoutMember(text, isAloneInGroup ? ours.parent!.parent!.parent! : ours);
  for (let depth = member.path.length; depth > 0; depth -= 1) {
    const container = findNodeAtLocation(treeOf(rest), member.path.slice(0, depth));
    if (container && isBare(rest, container)) rest = withoutMember(rest, container);
  }
  return take(rest, member);
}

function oursIn(tree: Node, member: Member): Node | undefined {
  const node = findNodeAtLocation(tree, member.path);
  if ("server" in member) return node && isOurServer(getNodeValue(node)) ? node : undefined;
  const itemsOf = (list?: Node): Node[] => (list?.type === "array" ? (list.children ?? []) : []);
  const { group } = member;
  const items = group ? itemsOf(node).flatMap((one) => itemsOf(findNodeAtLocation(one, [group]))) : itemsOf(node);
  return items.find((item) => member.isOurs(getNodeValue(item)));
}

function grouped({ item, group }: ListItem): object {
  return group ? { [group]: [item] } : item;
}

function requireType(node: Node, type: Node["type"], path: string[]): void {
  if (node.type !== type) throw unusable("install.wrong-type", { key: path.join("."), type });
}

function isBlank(text: string): boolean {
  return stripComments(text).trim() === "";
}
