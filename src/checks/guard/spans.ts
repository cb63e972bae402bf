/** A stretch of a file that belongs to the test baseline. Spans with one key are paired in order. */
export interface Span {
  key: string;
  start: number;
  end: number;
}

export interface SpanRules {
  find(text: string): Span[];
  /** What of a span must stay the same, when not all of it. */
  essence?(text: string): string;
  /** A span that the work removed cannot simply go at the end, so the whole file comes back. */
  nested?: boolean;
}

/** `after`, with its spans as they were in `before`. The very same text if none of them changed. */
export function restoreSpans(before: string, after: string, rules: SpanRules): string {
  const originals = rules.find(before).map((span) => ({ key: span.key, text: before.slice(span.start, span.end) }));
  const essence = (text: string) => (rules.essence?.(text) ?? text).replaceAll("\r", "").trim();
  let result = "";
  let position = 0;
  for (const { key, start, end } of rules.find(after)) {
    if (start < position) continue;
    const index = originals.findIndex((original) => original.key === key);
    const original = index < 0 ? "" : (originals.splice(index, 1)[0]?.text ?? "");
    const current = after.slice(start, end);
    result += after.slice(position, start) + (essence(original) === essence(current) ? current : original);
    position = end;
  }
  result += after.slice(position);
  if (originals.length === 0) return result;
  return rules.nested ? before : `${result}\n${originals.map((original) => original.text).join("\n")}\n`;
}

export function spansMatching(text: string, pattern: RegExp): Span[] {
  return [...text.matchAll(pattern)].map((match) => ({
    key: match.groups?.key ?? "",
    start: match.index,
    end: match.index + match[0].length,
  }));
}

/** Matches of `opening`, each that ends in "{" taken to its closing brace. `literals` are strings and comments. */
export function blocksMatching(text: string, opening: RegExp, literals: RegExp): Span[] {
  const code = text.replace(literals, (literal) => " ".repeat(literal.length));
  const blocks: Span[] = [];
  for (const span of spansMatching(code, opening)) {
    if (span.start < (blocks.at(-1)?.end ?? 0)) continue;
    let { end } = span;
    for (let depth = code[end - 1] === "{" ? 1 : 0; depth > 0 && end < code.length; end += 1) {
      if (code[end] === "{") depth += 1;
      if (code[end] === "}") depth -= 1;
    }
    blocks.push({ ...span, end });
  }
  return blocks;
}
