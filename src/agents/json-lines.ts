import { parseJson } from "./reply.js";

const NEWLINE = 10;

/** JSON that another program wrote. A field that is missing or of the wrong type reads as `undefined`. */
export class Fields {
  constructor(readonly value: unknown) {}

  /** `path` is a field's name, or several joined by dots. */
  at(path: string): Fields {
    return new Fields(path.split(".").reduce((value, key) => (isObject(value) ? value[key] : undefined), this.value));
  }

  text(path: string): string | undefined {
    const { value } = this.at(path);
    return typeof value === "string" ? value : undefined;
  }

  /** Counts, costs and times are never negative. */
  number(path: string): number | undefined {
    const { value } = this.at(path);
    return typeof value === "number" && Number.isFinite(value) && value >= 0 ? value : undefined;
  }

  flag(path: string): boolean | undefined {
    const { value } = this.at(path);
    return typeof value === "boolean" ? value : undefined;
  }

  /** The items of an array, or the values of an object. */
  list(path: string): Fields[] {
    const { value } = this.at(path);
    return isObject(value) ? Object.values(value).map((item) => new Fields(item)) : [];
  }
}

/** The total of these fields over all items, or `null` if none of them is there. */
export function sumOf(items: Fields[], ...paths: string[]): number | null {
  const figures = items.flatMap((item) => paths.flatMap((path) => item.number(path) ?? []));
  return figures.length > 0 ? figures.reduce((sum, figure) => sum + figure) : null;
}

/** A tool call's arguments in a line: the command or the path, where there is one. */
export function describeCall(input: Fields): string {
  const telling = ["command", "pattern", "file_path", "path", "url"].map((name) => input.text(name)).find(Boolean);
  try {
    return telling ?? (typeof input.value === "string" ? input.value : (JSON.stringify(input.value) ?? ""));
  } catch {
    // JSON can be parsed to a greater depth than it can be printed.
    return "";
  }
}

/** Reads one JSON object a line from a stream. Other lines, and lines over the limit, are skipped. */
export function jsonLines(maxLineBytes: number, onEvent: (event: Fields) => void): (chunk: Buffer) => void {
  let pieces: Buffer[] = [];
  let bytes = 0;
  const add = (piece: Buffer) => {
    bytes += piece.length;
    if (bytes > maxLineBytes) pieces = [];
    else pieces.push(piece);
  };
  return (chunk) => {
    let from = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, from)) {
      add(chunk.subarray(from, end));
      const line = Buffer.concat(pieces).toString().trim();
      [pieces, bytes, from] = [[], 0, end + 1];
      const event = line.startsWith("{") && parseJson(line);
      if (event) onEvent(new Fields(event));
    }
    add(chunk.subarray(from));
  };
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}
