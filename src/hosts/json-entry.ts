import { findNodeAtLocation, getNodeValue, type Node, stripComments } from "jsonc-parser";
import { type Entry, FOREIGN_SERVER, isOurServer, lineEndOf } from "./entry.js";
import { isBare, treeOf, withMember, withoutMember, withValue } from "./json-text.js";

/** One thing of LongRun's in a JSON file: an item of the list at `path`, or else the MCP server there. */
export type Member =
  | { path: string[]; item: object; isOurs(item: unknown): boolean }
  | { path: string[]; server: { command: string; args: string[] } };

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
      const inner = member.path.slice(depth + 1);
      const value = inner.reduceRight<object>(
        (held, name) => ({ [name]: held }),
        isList ? [member.item] : member.server,
      );
      return withMember(text, node, key, value);
    }
    node = child;
  }
  if (isList) requireType(node, "array", member.path);
  const ours = oursIn(tree, member);
  if (isList) return ours ? updated(text, ours, member.item) : withMember(text, node, undefined, member.item);
  if (!ours) throw new Error(FOREIGN_SERVER);
  // What the user has added to the entry, such as `env`, stays.
  return updated(text, ours, { ...getNodeValue(ours), command: member.server.command, args: member.server.args });
}

/** Takes the member out, and with it the containers that held nothing else. */
function take(text: string, member: Member): string {
  const ours = oursIn(treeOf(text), member);
  if (!ours) return text;
  let rest = withoutMember(text, ours);
  for (let depth = member.path.length; depth > 0; depth -= 1) {
    const container = findNodeAtLocation(treeOf(rest), member.path.slice(0, depth));
    if (container && isBare(rest, container)) rest = withoutMember(rest, container);
  }
  return take(rest, member);
}

function oursIn(tree: Node, member: Member): Node | undefined {
  const node = findNodeAtLocation(tree, member.path);
  if ("server" in member) return node && isOurServer(getNodeValue(node)) ? node : undefined;
  return node?.type === "array" ? node.children?.find((item) => member.isOurs(getNodeValue(item))) : undefined;
}

function updated(text: string, node: Node, value: object): string {
  // A host may write the file again with the keys in another order.
  const sorted = (_key: string, field: unknown): unknown =>
    field && typeof field === "object" && !Array.isArray(field)
      ? Object.fromEntries(Object.entries(field).sort(([one], [other]) => one.localeCompare(other)))
      : field;
  const isSame = JSON.stringify(getNodeValue(node), sorted) === JSON.stringify(value, sorted);
  return isSame ? text : withValue(text, node, value);
}

function requireType(node: Node, type: Node["type"], path: string[]): void {
  if (node.type !== type) throw new Error(`"${path.join(".")}" is no JSON ${type}`);
}

function isBlank(text: string): boolean {
  return stripComments(text).trim() === "";
}
