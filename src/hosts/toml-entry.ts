import { isDeepStrictEqual } from "node:util";
import { parse, stringify, TomlError } from "smol-toml";
import { type Entry, FOREIGN_SERVER, isOurServer, lineEndOf } from "./entry.js";

const OUR_HEADER = /^\s*\[\s*mcp_servers\s*\.\s*(["']?)longrun\1\s*[.\]]/;

/** The table `[mcp_servers.longrun]` of Codex's `config.toml`. The file is edited by lines, so its comments stay. */
export function tomlEntry(path: string, server: { command: string; args: string[]; env_vars: string[] }): Entry {
  return {
    path,
    put(text) {
      const present = serverIn(text);
      if (present && !isOurServer(present)) throw new Error(FOREIGN_SERVER);
      const theirs = Array.isArray(present?.env_vars) ? present.env_vars : [];
      const longrun = { ...present, ...server, env_vars: [...new Set([...theirs, ...server.env_vars])] };
      if (present && isDeepStrictEqual({ ...present }, longrun)) return text;
      const rest = take(text);
      const gap = rest === "" ? "" : rest.endsWith("\n") ? "\n" : "\n\n";
      const table = `${gap}${stringify({ mcp_servers: { longrun } }).trim()}\n`;
      return withTheRestOf(text, rest + table.replaceAll("\n", lineEndOf(text)));
    },
    take,
  };
}

function take(text: string): string {
  if (!isOurServer(serverIn(text))) return text;
  const sections = text.split(/^(?=[ \t]*\[[^\n,]*\][ \t]*(?:#.*)?\r?$)/m);
  const rest = sections.reduce((kept, section) => {
    if (!OUR_HEADER.test(section)) return kept + section;
    // Comments and blank lines at a table's end belong to what follows it.
    const lines = section.split(/(?<=\n)/);
    const after = lines.slice(lines.findLastIndex((line) => !/^\s*(#|$)/.test(line)) + 1);
    return kept.replace(/(?<=\n)\r?\n$/, "") + after.join("");
  }, "");
  if (serverIn(rest)) throw new Error("the server is not written as a table [mcp_servers.longrun]");
  return withTheRestOf(text, rest);
}

/** An edit by lines is safe only if all else still reads the same. */
function withTheRestOf(before: string, after: string): string {
  const others = (text: string): string => {
    const { mcp_servers: servers, ...settings } = parse(text);
    return stringify({ settings, servers: { ...(servers as object), longrun: 0 } });
  };
  try {
    if (others(before) === others(after)) return after;
  } catch {}
  throw new Error("its MCP servers are not written as tables [mcp_servers.NAME]");
}

function serverIn(text: string): Record<string, unknown> | undefined {
  try {
    return (parse(text).mcp_servers as Record<string, Record<string, unknown>> | undefined)?.longrun;
  } catch (error) {
    throw error instanceof TomlError ? new Error(`line ${error.line} is no TOML`) : error;
  }
}
