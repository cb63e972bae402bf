// Files that hold both the product and a part of the test baseline. Only that part is put back.
import { posix } from "node:path";
import { type FieldPath, JSON_FORMAT, parseManifest, restoreFields, TOML_FORMAT } from "./fields.js";
import { restoreMakefile } from "./makefile.js";
import type { Reach } from "./reach.js";
import { blocksMatching, restoreSpans, spansMatching } from "./spans.js";
import { TASK_RUNNERS } from "./task-runners.js";

/** Gives `after` with the test baseline of `before`. A side that lacks the file is "". */
type Restorer = (before: string, after: string) => string;

export function restorerFor(path: string, reach: Reach): Restorer | undefined {
  const name = posix.basename(path);
  const parts = reach.parts.get(path);
  const linters = ["ruff", "mypy", "pyright", "flake8", "pylint"].filter((tool) => reach.programs.has(tool));
  if (name === "package.json") {
    const keys = [...RUNNER_KEYS, ...(reach.programs.has("eslint") ? ["eslintConfig", "eslintIgnore"] : [])];
    const fields = [...keys.map((key) => [key]), ...[...(parts ?? [])].map((script) => ["scripts", script])];
    return (before, after) => restoreFields(before, after, JSON_FORMAT, fields);
  }
  const restoreParts = TASK_RUNNERS.find(({ files }) => files.includes(name))?.restore ?? restoreMakefile;
  if (parts) return (before, after) => restoreParts(before, after, parts);
  if (name === "pyproject.toml") {
    const fields = ["pytest", "tox", "coverage", ...linters].map((tool) => ["tool", tool]);
    return (before, after) => restoreFields(before, after, TOML_FORMAT, fields);
  }
  if (name === "setup.cfg" || name === "tox.ini") return (before, after) => restoreIni(before, after, linters);
  if (/^vite\.config\.[cm]?[jt]s$/.test(name)) return restoreViteConfig;
  if (name === "Cargo.toml") return unlessNew(restoreCargoManifest);
  if (name === "pom.xml") return unlessNew(restorePom);
  if (/\.gradle(\.kts)?$/.test(name)) return unlessNew(restoreGradle);
  if (name.endsWith(".rs")) return restoreRustModules;
  return undefined;
}

const RUNNER_KEYS = ["jest", "mocha", "ava", "vitest", "tap", "c8", "nyc"];

/** A new crate or module has no old tests that its settings could switch off. */
function unlessNew(restore: Restorer): Restorer {
  return (before, after) => (before ? restore(before, after) : after);
}

function restoreIni(before: string, after: string, linters: string[]): string {
  const tox = /^\[(tox|testenv)/m.test(before) ? ["tox", "testenv"] : [];
  const names = ["pytest", "tool:pytest", "coverage", ...tox, ...linters].join("|");
  const section = new RegExp(`^\\[(?<key>(?:${names})\\b[^\\]\\n]*)\\][^\\n]*(?:\\n(?!\\[)[^\\n]*)*`, "gm");
  return restoreSpans(before, after, {
    find: (text) => spansMatching(text, section),
    essence: (text) => text.replace(/^(deps|extras)\s*=[^\n]*(\n[ \t][^\n]*)*\n?/gm, ""),
  });
}

function restoreCargoManifest(before: string, after: string): string {
  const binaries = parseManifest(after, TOML_FORMAT)?.bin;
  const targets = [["lib"], ...Object.keys(Array.isArray(binaries) ? binaries : []).map((index) => ["bin", index])];
  const fields: FieldPath[] = [
    ["test"],
    ["package", "autotests"],
    ["profile", "test"],
    ["workspace", "default-members"],
    ...targets.flatMap((target) => ["test", "doctest", "harness"].map((key) => [...target, key])),
  ];
  return restoreFields(before, after, TOML_FORMAT, fields);
}

const TEST_PLUGIN = /<artifactId>maven-(surefire|failsafe)-plugin</;
const MAVEN_SETTING =
  /<plugin>[^]*?(?:<\/plugin>|$)|<(?<key>skipTests|skipITs|test|groups|excludedGroups|(?:maven\.test|surefire)\.[\w.]+)>[^<]*<\/\k<key>>/g;

function restorePom(before: string, after: string): string {
  const find = (text: string) =>
    spansMatching(text, MAVEN_SETTING).filter(({ key, start, end }) => key || TEST_PLUGIN.test(text.slice(start, end)));
  return restoreSpans(before, after, { find, nested: true });
}

const C_LITERALS = /\/\/.*|\/\*[^]*?(?:\*\/|$)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g;
// The name of a task is a string, which must stay readable.
const GRADLE_LITERALS = new RegExp(`(?!["']test["']|["']\\))(?:${C_LITERALS.source})`, "g");
const GRADLE_TEST =
  /(?<![\w.])(?:(?:tasks\.)?test|tasks\.(?:withType|named|getByName)(?=[^\n{]*\b[Tt]est\b))(?:(?:[<(.][^\n{]*)?[ \t]*\{|[.(][^\n{]*)/g;

function restoreGradle(before: string, after: string): string {
  return restoreSpans(before, after, { find: (text) => blocksMatching(text, GRADLE_TEST, GRADLE_LITERALS) });
}

function restoreViteConfig(before: string, after: string): string {
  const find = (text: string) =>
    blocksMatching(text, /\btest\s*:\s*\{/g, C_LITERALS).map((span) => ({
      ...span,
      end: span.end + Number(text[span.end] === ","),
    }));
  return restoreSpans(before, after, { find, nested: true });
}

const RUST_LITERALS =
  /\/\/.*|\/\*[^]*?(?:\*\/|$)|\bb?r(#*)"[^]*?(?:"\1|$)|"(?:\\[^]|[^"\\])*"?|'(?:\\.[^'\n]{0,8}|[^'\\])'/g;
const ATTRIBUTES = String.raw`(?:#\[[^\]]{0,200}\]\s*){0,8}`;

/** Modules that the work added stay: they are new tests. So does a deleted file, which nothing would compile. */
function restoreRustModules(before: string, after: string): string {
  if (!after) return after;
  const modules = (text: string, attributes: string, name: string) => {
    const opening = new RegExp(`${attributes}(?:\\bpub(?:\\(\\w+\\))?\\s+)?\\bmod\\s+(?<key>${name})\\s*[{;]`, "g");
    return blocksMatching(text, opening, RUST_LITERALS);
  };
  const names = modules(before, String.raw`#\[cfg\((?:all\()?test\b[^\]]{0,200}\]\s*${ATTRIBUTES}`, "\\w+").map(
    ({ key }) => key,
  );
  if (names.length === 0) return after;
  return restoreSpans(before, after, { find: (text) => modules(text, ATTRIBUTES, names.join("|")) });
}
