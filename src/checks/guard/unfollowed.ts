// Programs whose definitions LongRun cannot read. It can only say which files they might take a check from.
import { posix } from "node:path";
import picomatch from "picomatch";
import { soundsLikeCheck } from "./paths.js";

/** By the start of a command. A file named after its program, like `.rubocop.yml`, needs no row. */
const DEFINITIONS: [call: RegExp, files: string[]][] = [
  [/^just\b/, ["{j,J,.j}ustfile", "*.just"]],
  [/^(go-)?task\b/, ["{T,t}askfile*.{yml,yaml}"]],
  [/^(bin\/)?(rake|rails)\b/, ["Rakefile", "rakefile", "*.rake"]],
  [/^(cmake|ctest|ninja|make)\b/, ["CMakeLists.txt", "*.cmake", "CMake*Presets.json", "Makefile.{am,in}"]],
  [/^(meson|ninja)\b/, ["meson.build", "meson_options.txt", "*.ninja"]],
  [/^(bazel|bazelisk|buck2?)\b/, ["{BUILD,BUCK,WORKSPACE,.bazelrc}", "*.{bazel,bzl}"]],
  [/^(dotnet|msbuild)\b/, ["*.{csproj,fsproj,vbproj,sln,slnx,props,targets,runsettings}"]],
  [/^(swift|xcodebuild)\b/, ["Package.swift", "*.{pbxproj,xcscheme,xctestplan}"]],
  [/^mix\b/, ["mix.exs", "config/test.exs"]],
  [/^(sbt|mill)\b/, ["*.sbt", "build.{sc,mill}"]],
  [/^(lein|clj|clojure|bb)\b/, ["project.clj", "{deps,bb,tests}.edn"]],
  [/^(stack|cabal)\b/, ["*.cabal", "package.yaml"]],
  [/^(dart|flutter) analyze/, ["analysis_options.yaml"]],
  [/^zig\b/, ["build.zig"]],
  [/^ant\b/, ["build.xml"]],
  [/^nix\b/, ["*.nix"]],
  [/^earthly\b/, ["Earthfile"]],
  [/^(docker|podman)\b/, ["{docker-,}compose*.{yml,yaml}", "{Docker,Container}file*"]],
  [/^cargo make\b/, ["Makefile.toml"]],
  [/^cargo xtask\b/, ["xtask/**"]],
  [/^mage\b/, ["magefile.go", "magefiles/**"]],
  [/^mise\b/, ["mise.toml", ".mise.toml", "{.,}mise-tasks/**"]],
  [/^inv(oke)?\b/, ["tasks.py"]],
  [/^(poe|pixi|rye|hatch)\b/, ["pyproject.toml"]],
  [/^nox\b/, ["noxfile.py"]],
  [/^tox\b/, ["tox.ini"]],
  [/^nx\b/, ["project.json"]],
  [/^pre-commit\b/, [".pre-commit-config.yaml"]],
];

const MATCHERS = DEFINITIONS.map(([call, files]) => {
  const anywhere = files.map((file) => `**/${file}`);
  return { call, files, matches: picomatch(anywhere, { dot: true }) };
});

/** These take a file only to look at it, or have settings that the guard reads elsewhere. */
const UNDERSTOOD =
  /^(\[+|test|[ef]?grep|rg|cat|head|tail|wc|ls|find|stat|sort|jq|sed|echo|printf|cp|mv|rm|mkdir|touch|chmod|tee|git|curl|\S*(lint|shellcheck)|tsc|biome|prettier|ruff|mypy|pyright|flake8|(\S*\/)?(mvn|gradle)w?|(go|cargo) (?!run|make|xtask)\w+)( |$)/;

export function isUnderstood(call: string): boolean {
  return UNDERSTOOD.test(call);
}

/** The usual names of the files that define what this command does. */
export function definitionsOf(call: string): string[] {
  const files = MATCHERS.filter((row) => row.call.test(call)).flatMap((row) => row.files);
  return files.filter((file) => !/[*{]/.test(file));
}

/** Whether some program might read this file as its definition, or run it for a verdict. */
export function couldBeDefinition(path: string): boolean {
  return MATCHERS.some(({ matches }) => matches(path)) || /(^|\/)(scripts?|tools?|cmd|hack)\/.*\.go$/.test(path);
}

/** `text` is the command's arguments, and what its definitions held. */
export function mayDefine(path: string, call: string, text: string): boolean {
  if (MATCHERS.some((row) => row.call.test(call) && row.matches(path))) return true;
  const program = posix.basename(call.split(" ")[0] ?? "").replace(/[^\w-]/g, "");
  const settings = String.raw`(rc|file|\.conf(ig)?)(\.\w+)?|(\.dist)?\.(ya?ml|toml|jsonc?|ini|cfg|xml|neon)(\.dist)?`;
  if (program && new RegExp(`(^|/)\\.?${program}(${settings})$`, "i").test(path)) return true;
  const named = (text.match(/[\w./-]+/g) ?? []).map((word) => posix.normalize(word).replace(/\/$/, ""));
  const isIn = (name: string) => /[./]/.test(name) && `/${path}/`.includes(`/${name}/`);
  return named.some((name) => soundsLikeCheck(name) && isIn(name));
}
