import type { Language } from "../options.js";
import { en } from "./en/index.js";
import type { Lines } from "./speaker.js";
import { zh } from "./zh/index.js";

/** The build puts a module in this one's place that loads only the parts of the catalogue that are asked for. */
export function lineOf(language: Language, id: string): Lines[string] | undefined {
  const lines: Lines = language === "zh" ? zh : en;
  return Object.hasOwn(lines, id) ? lines[id] : undefined;
}
