import { readFileSync } from "node:fs";

/** A file that a person saved: UTF-8, without its byte order mark. */
export function readText(path: string | number): string {
  return new TextDecoder().decode(readFileSync(path));
}
