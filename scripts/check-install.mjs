// Installs the package into empty prefixes, from a tarball and from a git URL (HEAD), and runs the demo with each.
// npm can exit 0 and leave no command, so only the run is proof.
import assert from "node:assert";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

const MAX_INSTALLED_MB = 30;
const root = join(import.meta.dirname, "..");
const folder = mkdtempSync(join(tmpdir(), "longrun-install-"));
const run = (program, args, cwd = root) => execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });

function tryGlobalInstall(name, ...source) {
  const prefix = join(folder, name);
  run("npm", ["install", "--global", "--prefix", prefix, ...source], folder);
  const output = run(process.execPath, ["scripts/demo.mjs", join(prefix, "bin/longrun"), "--sandbox"]);
  assert.equal(output.match(/ refused: /g)?.length, 2, output);
  assert.match(output, /1 verified/);
  const files = readdirSync(prefix, { recursive: true }).map((path) => statSync(join(prefix, path)));
  const megabytes = files.reduce((sum, { blocks }) => sum + blocks * 512, 0) / 1e6;
  assert(megabytes <= MAX_INSTALLED_MB, `${megabytes} MB installed`);
  console.log(`From the ${name}: the demo ends verified in the sandbox; ${megabytes.toFixed(1)} MB installed`);
}

function tryLibraryTypes(tarball) {
  const user = join(folder, "library");
  mkdirSync(user);
  writeFileSync(join(user, "package.json"), '{ "type": "module" }');
  writeFileSync(
    join(user, "use.ts"),
    `import { openRun } from "longrun";
    const status = await (await openRun()).status();
    export const state: "running" | "paused" | "complete" | "blocked" = status.state;
    // @ts-expect-error Were the types lost to \`any\`, this would pass.
    status.noSuchField;`,
  );
  run("npm", ["install", tarball], user);
  const types = ["--typeRoots", join(root, "node_modules/@types"), "--types", "node"];
  run(join(root, "node_modules/.bin/tsc"), ["--noEmit", "--strict", "--module", "nodenext", ...types, "use.ts"], user);
  console.log("As a library: a program type-checks against it");
}

try {
  run("npm", ["pack", "--pack-destination", folder]);
  const tarball = join(folder, readdirSync(folder)[0]);
  tryGlobalInstall("tarball", tarball);
  tryLibraryTypes(tarball);
  tryGlobalInstall("git URL", "--install-links", `git+${pathToFileURL(root)}`);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
