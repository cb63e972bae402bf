import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import which from "which";
import { readText } from "../system/text.js";
import { parseManifest, scriptsOf } from "./guard/fields.js";

interface Project {
  kind: string;
  build?: string;
  test?: string;
  lint?: string;
}

/** The repository's own test command, in a form that goes on after a failure and names its tests. */
export function findTestCommand(root: string): string | undefined {
  return mainProject(root)?.test;
}

/** The repository's own build, test and lint commands, in that order. */
export function findProjectCommands(root: string): string[] {
  const project = mainProject(root);
  return [project?.build, project?.test, project?.lint].filter((command) => command !== undefined);
}

/** A few words, such as "Node (npm)". */
export function describeProject(root: string): string {
  return mainProject(root)?.kind ?? "no known project type";
}

function mainProject(root: string): Project | undefined {
  // Python tests without a Python manifest are often driven by the Makefile of a project in another language.
  const last = has(root, ...PYTHON_MANIFESTS) ? [python, make] : [make, python];
  const projects = [node, go, rust, maven, gradle, ...last].flatMap((detect) => detect(root) ?? []);
  return projects.find((project) => project.test) ?? projects[0];
}

const LOCK_FILES = {
  pnpm: ["pnpm-lock.yaml"],
  yarn: ["yarn.lock"],
  bun: ["bun.lock", "bun.lockb"],
};

function node(root: string): Project | undefined {
  if (!has(root, "package.json")) return undefined;
  const manifest = parseManifest(textOf(root, "package.json"));
  const declared = typeof manifest?.packageManager === "string" ? manifest.packageManager : "";
  const manager =
    /^(npm|pnpm|yarn|bun)\b/.exec(declared)?.[0] ??
    Object.entries(LOCK_FILES).find(([, files]) => has(root, ...files))?.[0] ??
    "npm";
  const scripts = scriptsOf(manifest);
  // `bun test` is Bun's own runner, not the script.
  const run = (name: string) =>
    scripts.has(name) ? `${manager}${name === "test" && manager !== "bun" ? "" : " run"} ${name}` : undefined;
  return { kind: `Node (${manager})`, build: run("build"), test: run("test"), lint: run("lint") };
}

function go(root: string): Project | undefined {
  if (!has(root, "go.mod")) return undefined;
  return { kind: "Go", build: "go build ./...", test: "go test -v ./...", lint: "go vet ./..." };
}

function rust(root: string): Project | undefined {
  if (!has(root, "Cargo.toml")) return undefined;
  const scope = /^\[workspace\]/m.test(textOf(root, "Cargo.toml")) ? " --workspace" : "";
  return { kind: "Rust (cargo)", build: `cargo build${scope}`, test: `cargo test${scope} --no-fail-fast` };
}

function maven(root: string): Project | undefined {
  if (!has(root, "pom.xml")) return undefined;
  const mvn = wrapper(root, "mvnw") ?? "mvn";
  return { kind: "JVM (Maven)", build: `${mvn} -B compile`, test: `${mvn} test -B --fail-at-end` };
}

function gradle(root: string): Project | undefined {
  if (!has(root, "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts")) return undefined;
  const program = wrapper(root, "gradlew") ?? "gradle";
  return { kind: "JVM (Gradle)", build: `${program} assemble`, test: `${program} test --continue` };
}

function make(root: string): Project | undefined {
  const file = ["GNUmakefile", "makefile", "Makefile"].find((name) => has(root, name));
  if (!file) return undefined;
  const rules = [...textOf(root, file).matchAll(/^([^\s#:=][^#:=\n]*):(?!:*=)/gm)];
  const targets = rules.flatMap(([, names = ""]) => names.split(/\s+/));
  const run = (name: string) => (targets.includes(name) ? `make ${name}` : undefined);
  return { kind: "Make", build: run("build"), test: run("test") ?? run("check"), lint: run("lint") };
}

const PYTHON_MANIFESTS = ["pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "requirements.txt", "pytest.ini"];

function python(root: string): Project | undefined {
  const tests = pythonTests(root, ".", 4);
  if (tests.length === 0 && !has(root, ...PYTHON_MANIFESTS)) return undefined;
  const settings = [...PYTHON_MANIFESTS, "requirements-dev.txt"].map((name) => textOf(root, name)).join("\n");
  const run = `${interpreter(root)} -m`;
  const lint =
    has(root, "ruff.toml", ".ruff.toml") || settings.includes("[tool.ruff") ? `${run} ruff check` : undefined;
  const needsPytest = (path: string) =>
    /^(async )?def test|^(import|from) pytest|^class Test\w*:/m.test(textOf(root, path));
  if (has(root, "pytest.ini", "conftest.py") || /\bpytest\b/.test(settings) || tests.slice(0, 50).some(needsPytest)) {
    return { kind: "Python (pytest)", test: `${run} pytest -rpfE --continue-on-collection-errors`, lint };
  }
  if (tests.length === 0) return { kind: "Python", lint };
  if (has(root, "manage.py")) return { kind: "Python (Django)", test: `${interpreter(root)} manage.py test`, lint };
  // Discovery enters only packages, so a plain folder of tests has to be named.
  const folder = ["tests", "test"].find((name) => tests.some((path) => dirname(path) === name));
  const start = folder && !has(root, `${folder}/__init__.py`) ? ` -s ${folder}` : "";
  const pattern = tests.every((path) => path.endsWith("_test.py")) ? " -p '*_test.py'" : "";
  return { kind: "Python (unittest)", test: `${run} unittest discover -v${start}${pattern}`, lint };
}

function interpreter(root: string): string {
  const own = [".venv/bin/python", "venv/bin/python"].find((path) => has(root, path));
  const manager = ["uv", "poetry"].find((name) => has(root, `${name}.lock`) && which.sync(name, { nothrow: true }));
  return own ?? (manager ? `${manager} run python` : "python3");
}

function pythonTests(root: string, folder: string, depth: number): string[] {
  return orElse([], () => readdirSync(join(root, folder), { withFileTypes: true })).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (!entry.isDirectory()) return /^(tests?|test_.*|.*_test)\.py$/.test(entry.name) ? [path] : [];
    const foreign = /^(\..*|node_modules|v?env|vendor|third_party|target|build|dist|fixtures)$/.test(entry.name);
    return depth > 1 && !foreign ? pythonTests(root, path, depth - 1) : [];
  });
}

/** A wrapper that came out of an archive may have lost its executable bit. */
function wrapper(root: string, name: string): string | undefined {
  if (!has(root, name)) return undefined;
  return statSync(join(root, name)).mode & 0o100 ? `./${name}` : `sh ./${name}`;
}

function has(root: string, ...names: string[]): boolean {
  return names.some((name) => existsSync(join(root, name)));
}

function textOf(root: string, name: string): string {
  return orElse("", () => readText(join(root, name)));
}

/** What cannot be read says nothing about the project. */
function orElse<T>(fallback: T, read: () => T): T {
  try {
    return read();
  } catch {
    return fallback;
  }
}
