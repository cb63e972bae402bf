/** An id that can be typed on a command line, and used in the name of a file or a git ref. */
export function cleanId(written: string): string {
  return written
    .normalize("NFC")
    .slice(0, 64)
    .replace(/[^\p{L}\p{M}\p{N}._-]+|\.{2,}/gu, "-")
    .replace(/^[.-]+|[.-]+$/g, "");
}

/** Keeps the ids that were written, numbers the rest by position, and gives a repeat the suffix -2, -3… */
export function uniqueIds(written: readonly (string | undefined)[]): string[] {
  const reserved = new Set(written);
  const lastSuffix = new Map<string, number>();
  return written.map((own, index) => {
    const base = own || `t${index + 1}`;
    if (own ? !lastSuffix.has(base) : !reserved.has(base)) {
      lastSuffix.set(base, 1);
      return base;
    }
    let suffix = (lastSuffix.get(base) ?? 1) + 1;
    while (reserved.has(`${base}-${suffix}`)) suffix++;
    if (own) lastSuffix.set(base, suffix);
    reserved.add(`${base}-${suffix}`);
    return `${base}-${suffix}`;
  });
}
