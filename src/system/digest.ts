import { createHash } from "node:crypto";

/** A short name for a text, fit for a path or an id. Stored runs and posted replies hold these, so it never changes. */
export function shortDigest(text: string, length = 16): string {
  return createHash("sha256").update(text).digest("hex").slice(0, length);
}
