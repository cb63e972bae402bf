import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";

interface ManifestKind {
  path: RegExp;
  /** The names of the packages that it depends on. May throw on a broken file. */
  packages(text: string): string[];
  /** Every name that the ecosystem takes for this package, the canonical one first. */
  spellings(name: string): string[];
}

const npmName = (name: string) => [name];
const pythonName = (name: string) => [name.replace(/[-_.]+/g, "-")];
const crateName = (name: string) => [name.replaceAll("_", "-")];

const KINDS: ManifestKind[] = [
  { path: /\/package\.json$/, packages: npmPackages, spellings: npmName },
  { path: /requirements([^/]*|\/[^/]+)\.(txt|in)$/, packages: requirementLines, spellings: pythonName },
  { path: /\/pyproject\.toml$/, packages: pyprojectPackages, spellings: pythonName },
  { path: /\/Pipfile$/, packages: pipfilePackages, spellings: pythonName },
  { path: /\/setup\.cfg$/, packages: setupCfgPackages, spellings: pythonName },
  { path: /\/setup\.py$/, packages: setupPyPackages, spellings: pythonName },
  { path: /\/go\.mod$/, packages: goModules, spellings: goNames },
  { path: /\/Cargo\.toml$/, packages: crates, spellings: crateName },
];

export function isManifest(path: string): boolean {
  return kindOf(path) !== undefined;
}

/** Whether the manifest depends on the package, by its ecosystem's rules for names. A broken one declares nothing. */
export function declaresPackage(path: string, text: string, name: string): boolean {
  const kind = kindOf(path);
  if (!kind) return false;
  const [wanted = ""] = kind.spellings(name.trim().toLowerCase());
  try {
    const declared = kind.packages(text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n"));
    return declared.some((each) => kind.spellings(each.toLowerCase()).includes(wanted));
  } catch {
    return false;
  }
}

/** The manifests of installed packages are not the project's. */
function kindOf(path: string): ManifestKind | undefined {
  const rooted = `/${path}`;
  if (/\/(node_modules|vendor|site-packages)\//.test(rooted)) return undefined;
  return KINDS.find((kind) => kind.path.test(rooted));
}

/** An alias, `"other": "npm:lodash@4"`, installs the package that it names. */
function npmPackages(text: string): string[] {
  return entriesAt(parseJsonc(text), /^(dev|peer|optional)?dependencies$/i).flatMap(([name, version]) => [
    name,
    /^npm:(@?[^@]+)/.exec(String(version))?.[1] ?? name,
  ]);
}

function requirementLines(text: string): string[] {
  return text.split("\n").flatMap((line) => {
    const requirement = line.replace(/(^|\s)#.*/, "").trim();
    const [, egg, name] = /[#&]egg=([\w.-]+)|^(\w[\w.-]*)\s*(?:$|[[(<>=!~;@\\]|--)/.exec(requirement) ?? [];
    return egg ?? name ?? [];
  });
}

function pyprojectPackages(text: string): string[] {
  const project = parseToml(text);
  const lists = [
    ...valuesAt(project, "project", "dependencies"),
    ...valuesAt(project, "project", "optional-dependencies", /./),
    ...valuesAt(project, "dependency-groups", /./),
    ...valuesAt(project, "build-system", "requires"),
    ...valuesAt(project, "tool", "uv", "dev-dependencies"),
    ...valuesAt(project, "tool", "pdm", "dev-dependencies", /./),
    ...valuesAt(project, "tool", "hatch", "envs", /./, /dependencies$/),
  ];
  const tables = [
    ...entriesAt(project, "tool", "poetry", /dependencies$/),
    ...entriesAt(project, "tool", "poetry", "group", /./, "dependencies"),
  ];
  const requirements = lists.flat().filter((entry) => typeof entry === "string");
  return [...requirements.flatMap(requirementLines), ...tables.map(([name]) => name)];
}

/** Any table but these is a category of packages. */
function pipfilePackages(text: string): string[] {
  return entriesAt(parseToml(text), /^(?!(source|requires|scripts|pipenv)$)/).map(([name]) => name);
}

function setupCfgPackages(text: string): string[] {
  let section = "";
  let key = "";
  return text.split("\n").flatMap((line) => {
    section = /^\[(.+)\]/.exec(line)?.[1] ?? section;
    const [, newKey, value = line] = /^([\w.-]+)\s*[=:](.*)/.exec(line) ?? [];
    key = newKey ?? key;
    const lists =
      section === "options.extras_require" || (section === "options" && /^(install|setup|tests)[_-]require/.test(key));
    return lists && !line.trim().startsWith(";") ? value.split(";").flatMap(requirementLines) : [];
  });
}

/** setup.py is a program, so this takes the strings in brackets that are given to a name like `install_requires`. */
function setupPyPackages(text: string): string[] {
  const names: string[] = [];
  const isListOpen: boolean[] = [];
  let isAssigned = false;
  const tokens = /#.*|"""[\s\S]*?"""|'''[\s\S]*?'''|"([^"\n]*)"(\s*:)?|'([^'\n]*)'(\s*:)?|\b(\w+)\s*\+?=|[[({})\]]/g;
  for (const [token, double, doubleKey, single, singleKey, target] of text.matchAll(tokens)) {
    if (target) isAssigned = /req|dep|extras/i.test(target);
    else if ("[({".includes(token)) isListOpen.push(isAssigned || isListOpen.at(-1) === true);
    else if ("])}".includes(token)) isListOpen.pop();
    else if (isListOpen.at(-1) && !doubleKey && !singleKey) names.push(...requirementLines(double ?? single ?? ""));
    if (!target) isAssigned = false;
  }
  return names;
}

function goModules(text: string): string[] {
  const requires = text.replace(/\/\/.*/g, "").matchAll(/^[ \t]*require\b\s*(?:\(([^)]*)\)|(.*))/gm);
  return [...requires].flatMap(([, block, single]) => (block ?? single ?? "").match(/[^\s"]+(?="?[ \t]+v)/g) ?? []);
}

/** github.com/sirupsen/logrus/v2 also goes by sirupsen/logrus and logrus; gopkg.in/yaml.v3 by yaml. */
function goNames(module: string): string[] {
  const parts = module.replace(/[/.]v\d+$/, "").split("/");
  return parts.map((_, index) => parts.slice(index).join("/"));
}

/** A renamed crate, `other = { package = "serde" }`, is the one that it names. */
function crates(text: string): string[] {
  const manifest = parseToml(text);
  const table = /^((dev|build)[-_])?dependencies$/;
  const entries = [
    ...entriesAt(manifest, table),
    ...entriesAt(manifest, "workspace", table),
    ...entriesAt(manifest, "target", /./, table),
  ];
  return entries.map(
    ([name, details]) => valuesAt(details, "package").find((each) => typeof each === "string") ?? name,
  );
}

/** The values reached by following keys, each of them given exactly or as a pattern. */
function valuesAt(value: unknown, ...[step, ...rest]: (string | RegExp)[]): unknown[] {
  if (step === undefined) return [value];
  const fits = (key: string) => (typeof step === "string" ? key === step : step.test(key));
  return entriesOf(value).flatMap(([key, child]) => (fits(key) ? valuesAt(child, ...rest) : []));
}

function entriesAt(value: unknown, ...path: (string | RegExp)[]): [string, unknown][] {
  return valuesAt(value, ...path).flatMap(entriesOf);
}

function entriesOf(value: unknown): [string, unknown][] {
  return typeof value === "object" && value !== null ? Object.entries(value) : [];
}
