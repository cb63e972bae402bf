import { readFileSync } from "node:fs";
import { extname, resolve } from "node:path";
import type { SessionRequest } from "./adapter.js";

/** The request's images, for a protocol that carries them inline. `data` is Base64. */
export function inlineImages({ images = [], cwd }: SessionRequest): { mimeType: string; data: string }[] {
  return images.map((path) => ({
    mimeType: `image/${extname(path).slice(1).toLowerCase().replace("jpg", "jpeg")}`,
    data: readFileSync(resolve(cwd, path), "base64"),
  }));
}
