import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll } from "vitest";

const root = mkdtempSync(join(tmpdir(), "longrun-task-files-"));
afterAll(() => rmSync(root, { recursive: true, force: true }));

export const FIXTURES = [
  "kiro.md",
  "spec-kit.md",
  "fix-plan.md",
  "chinese.md",
  "prd.json",
  "ralphy.yaml",
  "native.json",
];

export const fixture = (name) => readFileSync(join(import.meta.dirname, "fixtures", name), "utf8");

export function folderWith(files) {
  const dir = mkdtempSync(join(root, "case-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), content);
  }
  return dir;
}

export const fileWith = (name, content) => join(folderWith({ [name]: content }), name);

export const task = (id, title, rest = {}) => ({
  id,
  title,
  criteria: [],
  dependsOn: [],
  checks: [],
  mayEdit: [],
  images: [],
  optional: false,
  done: false,
  ...rest,
});
