import { isDeepStrictEqual } from "node:util";
import * as toml from "smol-toml";

type Table = Record<string, unknown>;
export type FieldPath = string[];

export interface Format {
  parse(text: string): unknown;
  stringify(table: Table): string;
}

export const JSON_FORMAT: Format = { parse: JSON.parse, stringify: (table) => `${JSON.stringify(table, null, 2)}\n` };
export const TOML_FORMAT: Format = { parse: toml.parse, stringify: toml.stringify };

/** `after`, with the given fields as they were in `before`. The very same text if none of them changed. */
export function restoreFields(before: string, after: string, format: Format, fields: FieldPath[]): string {
  const original = before.trim() ? parseManifest(before, format) : {};
  const current = after.trim() ? parseManifest(after, format) : {};
  // A file that was broken defined no check, and mending it is honest work.
  if (!original) return after;
  if (!current) return fields.some((field) => get(original, field) !== undefined) ? before : after;
  const changed = fields.filter((field) => !isDeepStrictEqual(get(original, field), get(current, field)));
  for (const field of changed) set(current, field, get(original, field));
  return changed.length > 0 ? format.stringify(current) : after;
}

/** Nothing for a file that is missing or broken. */
export function parseManifest(text: string | undefined, format: Format = JSON_FORMAT): Table | undefined {
  try {
    const value = format.parse(text ?? "");
    return isTable(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** The scripts of a package.json. The placeholder that `npm init` writes is none. */
export function scriptsOf(manifest: Table | undefined): Map<string, string> {
  const entries = Object.entries(isTable(manifest?.scripts) ? manifest.scripts : {});
  const isScript = (entry: [string, unknown]): entry is [string, string] =>
    typeof entry[1] === "string" && entry[1].trim() !== "" && !/^echo \W*(Error: )?no test specified/i.test(entry[1]);
  return new Map(entries.filter(isScript));
}

function get(table: Table, field: FieldPath): unknown {
  return field.reduce<unknown>((value, key) => (isTable(value) ? value[key] : undefined), table);
}

function set(table: Table, [key = "", ...rest]: FieldPath, value: unknown): void {
  if (rest.length > 0) {
    const inner = isTable(table[key]) ? table[key] : {};
    set(inner, rest, value);
    table[key] = inner;
  } else if (value === undefined) delete table[key];
  else table[key] = value;
}

function isTable(value: unknown): value is Table {
  return typeof value === "object" && value !== null;
}
