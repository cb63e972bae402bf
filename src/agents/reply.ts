const SCALAR = String.raw`(?:-?\d[\d.eE+-]*|true|false|null)`;
const OBJECT_START = String.raw`\{\s*(?:\}|"(?:[^"\\\n]|\\.){0,500}(?:"\s*(?::|$)|\\?$))`;
/** Not a Markdown link, a bracket in quotes, or a range such as [0, 1). */
const ARRAY_START = String.raw`\[\s*(?:[[\]{]|(?<!"\[)"|${SCALAR}\s*(?:\]|,(?!\s*\w+\s*\))))`;

/**
 * Every top-level JSON object or array in a reply, bare or fenced, in order. A value that is cut off or
 * malformed is skipped whole: a piece of it could pass for an answer that the agent never gave.
 */
export function jsonObjectsIn(reply: string): unknown[] {
  const values: unknown[] = [];
  const starts = new RegExp(`${OBJECT_START}|${ARRAY_START}`, "g");
  for (let start = starts.exec(reply); start; start = starts.exec(reply)) {
    starts.lastIndex = endOfValue(reply, start.index);
    const value = parseJson(reply.slice(start.index, starts.lastIndex));
    if (value !== undefined) values.push(value);
  }
  return values;
}

/** `undefined` for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Where the brackets balance or, for a value that was cut off, where its code block or the reply ends. */
function endOfValue(text: string, start: number): number {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const char = text[at];
    if (char === "\n" && text.startsWith("```", at + 1)) return at;
    if (char === '"') inString = !inString;
    else if (inString) at += char === "\\" && text[at + 1] !== "\n" ? 1 : 0;
    else if (char === "{" || char === "[") depth++;
    else if ((char === "}" || char === "]") && --depth === 0) return at + 1;
  }
  return text.length;
}
