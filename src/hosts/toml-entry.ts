import { isDeepStrictEqual } from "node:util";
import { parse, stringify, TomlError } from "smol-toml";
import { type Entry, isOurServer, lineEndOf, unusable } from "./entry.js";

const OUR_HEADER = /^\s*\[\s*mcp_servers\s*\.\s*(["']?)longrun\1\s*[.\]]/;
const STRING = String.raw`"(?:\\.|[^"\\])*"|'[^']*'`;
const STRING_OR_LIST = String.raw`(?:${STRING}|\[(?:${STRING}|#.*\r?\n|[\s,])*\])`;

/** The table `[mcp_servers.longrun]` of Codex's `config.toml`. The file is edited by lines, so its comments stay. */
export function tomlEntry(path: string, server: { command: string; args: string[]; env_vars: string[] }): Entry {
  return {
    path,
    put(text) {
      const present = serverIn(text);
      if (!present) return withTheRestOf(text, withTable(text, server));
      if (!isOurServer(present)) throw unusable("install.foreign-server");
      const theirs = Array.isArray(present.env_vars) ? present.env_vars : [];
      const wanted = { ...server, env_vars: [...new Set([...theirs, ...server.env_vars])] };
      const stale = Object.entries(wanted).filter(([key, value]) => !isDeepStrictEqual(present[key], value));
      const updated = withTheRestOf(text, stale.reduce(withField, text));
      if (isDeepStrictEqual({ ...serverIn(updated) }, { ...present, ...wanted })) return updated;
      throw unusable("install.no-toml-table");
    },
    take,
  };
}

function withTable(text: string, longrun: object): string {
  const gap = text === "" ? "" : text.endsWith("\n") ? "\n" : "\n\n";
  return text + `${gap}${stringify({ mcp_servers: { longrun } }).trim()}\n`.replaceAll("\n", lineEndOf(text));
}

/** In its place, so that what the user has added to the table stays. */
function withField(text: string, [key, value]: [string, unknown]): string {
  const line = stringify({ [key]: value }).trim();
  const field = new RegExp(`(?<=^[ \\t]*)${key}[ \\t]*=[ \\t]*${STRING_OR_LIST}`, "m");
  const sections = sectionsOf(text).map((section) => {
    if (OUR_HEADER.exec(section)?.[0].at(-1) !== "]") return section;
    return field.test(section)
      ? section.replace(field, () => line)
      : section.replace(/\r?\n/, (end) => end + line + end);
  });
  return sections.join("");
}

function sectionsOf(text: string): string[] {
  return text.split(/^(?=[ \t]*\[[^\n,]*\][ \t]*(?:#.*)?\r?$)/m);
}

function take(text: string): string {
  if (!isOurServer(serverIn(text))) return text;
  const rest = sectionsOf(text).reduce((kept, section) => {
    if (!OUR_HEADER.test(section)) return kept + section;
    // Comments and blank lines at a table's end belong to what follows it.
    const lines = section.split(/(?<=\n)/);
    const after = lines.slice(lines.findLastIndex((line) => !/^\s*(#|$)/.test(line)) + 1);
    return kept.replace(/(?<=\n)\r?\n$/, "") + after.join("");
  }, "");
  if (serverIn(rest)) throw unusable("install.no-toml-table");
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
  throw unusable("install.no-toml-table");
}

function serverIn(text: string): Record<string, unknown> | undefined {
  try {
    return (parse(text).mcp_servers as Record<string, Record<string, unknown>> | undefined)?.longrun;
  } catch (error) {
    throw error instanceof TomlError ? unusable("install.bad-line", { line: error.line, format: "TOML" }) : error;
  }
}
