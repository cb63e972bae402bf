// Bundles src/ into dist/. `--no-types` leaves out the declarations, which only the library's users need.
import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { build, transform } from "esbuild";
import { writeSchemas } from "./schemas.mjs";

process.chdir(join(import.meta.dirname, ".."));
const manifest = JSON.parse(readFileSync("package.json", "utf8"));
const peers = Object.keys(manifest.peerDependencies);

const bytecode = `dist/bytecode-${process.version}-${process.platform}-${process.arch}`;

const rawText = {
  name: "raw-text",
  setup(bundler) {
    bundler.onResolve({ filter: /\?raw$/ }, ({ path, resolveDir }) => ({
      path: resolve(resolveDir, path.slice(0, -4)),
      suffix: "?raw",
    }));
    bundler.onLoad({ filter: /./ }, ({ path, suffix }) =>
      suffix === "?raw" ? { contents: readFileSync(path), loader: "text" } : undefined,
    );
  },
};

// The lock's own search for its binary takes a third of Node's start-up time, so the path is spelled out.
const lockBinary = {
  name: "lock-binary",
  setup(bundler) {
    bundler.onLoad({ filter: /fs-native-extensions\/binding\.js$/ }, () => ({
      contents: `const folder = require("node:path").dirname(require.resolve("fs-native-extensions"));
        module.exports = require(folder + "/prebuilds/" + process.platform + "-" + process.arch + "/fs-native-extensions.node");`,
    }));
  },
};

// The whole catalogue takes longer to load than `status` takes to run. So a line is looked for in one language, first in
// the parts that the quick commands use, and last in `index`, which has them all.
const WORD_PARTS = ["labels", "documents", "status", "terminal", "hosts", "tasks", "runs", "index"];
const wordParts = ["en", "zh"].flatMap((language) =>
  WORD_PARTS.map((part) => [`words-${language}-${part}`, `src/core/words/${language}/${part}.ts`]),
);
const lateWords = {
  name: "late-words",
  setup(bundler) {
    bundler.onLoad({ filter: /words\/line-of\.ts$/ }, () => ({
      contents: `const loaded = { en: {}, zh: {} };
        export function lineOf(language, id) {
          for (const part of ${JSON.stringify(WORD_PARTS)}) {
            const lines = (loaded[language][part] ??= Object.values(require(["./words", language, part + ".js"].join("-")))[0]);
            if (Object.hasOwn(lines, id)) return lines[id];
          }
        }`,
    }));
  },
};

const shared = { bundle: true, format: "esm", metafile: true, plugins: [rawText], logLevel: "warning" };

rmSync("dist", { recursive: true, force: true });
for (const folder of ["dist/code", bytecode]) mkdirSync(folder, { recursive: true });
const bundles = await Promise.all([
  build({
    ...shared,
    entryPoints: {
      main: "src/cli/main.ts",
      supervisor: "src/daemon/main.ts",
      sandbox: "src/system/sandbox/launcher.ts",
      index: "src/index.ts",
      ...Object.fromEntries(wordParts),
    },
    outdir: "dist/code",
    write: false,
    platform: "node",
    target: "node20",
    splitting: true,
    external: peers,
    plugins: [rawText, lockBinary, lateWords],
    logOverride: { "require-resolve-not-external": "silent" },
    // What the bundled CommonJS packages expect to find.
    mainFields: ["module", "main"],
  }),
  // A worker hands this file to Temporal, which runs it in a sandbox without Node.
  build({ ...shared, entryPoints: ["src/fleet/workflow.ts"], outfile: "dist/fleet-workflow.mjs", external: peers }),
  build({ ...shared, entryPoints: ["src/web/client.tsx"], outfile: "dist/page.js", minify: true }),
]);

await Promise.all(bundles[0].outputFiles.map(writeModule));
writeEntries();
copySandboxPrograms();
writeNotices();
await writeSchemas();
if (!process.argv.includes("--no-types")) writeTypes();

/** Only the declarations that the library's own lead to are kept. */
function writeTypes() {
  execFileSync("node_modules/.bin/tsc", ["--emitDeclarationOnly"], { stdio: "inherit" });
  const files = readdirSync("dist/types", { recursive: true }).map((path) => join("dist/types", path));
  const needed = new Set([join(manifest.exports["."].types)]);
  for (const file of needed)
    for (const [, path] of readFileSync(file, "utf8").matchAll(/"(\.\.?\/[^"]+)\.js"/g))
      needed.add(join(file, "..", `${path}.d.ts`));
  for (const file of files) if (file.endsWith(".d.ts") && !needed.has(file)) rmSync(file);
  writeFileSync("dist/types/package.json", '{ "type": "module" }\n');
}

/** In the form that loader.cjs takes. esbuild splits only ES modules, so this is a second step. */
async function writeModule({ path, text }) {
  const { code } = await transform(text, {
    sourcefile: basename(path),
    format: "cjs",
    minifyWhitespace: true,
    lineLimit: 500,
    supported: { "dynamic-import": false },
    define: { "import.meta": "importMeta" },
  });
  const source = `(function (module, require, importMeta) {"use strict";\n${code}})\n`;
  // V8 would leave each function to be compiled at its first call. That is soon enough in what starts once and runs long.
  if (!/^(stdio|openai|acp)-/.test(basename(path))) setFlagsFromString("--no-lazy");
  const script = new Script(source);
  setFlagsFromString("--lazy");
  writeFileSync(path, source);
  writeFileSync(join(bytecode, basename(path)), script.createCachedData());
}

function writeEntries() {
  const load = 'require("./loader.cjs")';
  cpSync("scripts/loader.cjs", "dist/loader.cjs");
  writeFileSync("dist/package.json", '{ "type": "commonjs" }\n');
  for (const name of ["supervisor.js", "sandbox.js"]) writeFileSync(`dist/${name}`, `${load}("./${name}");\n`);
  for (const file of new Set(Object.values(manifest.bin))) {
    const command = /longrun-(\w+)\.js/.exec(file)?.[1];
    const args = command ? `["${command}", ...process.argv.slice(2)]` : "process.argv.slice(2)";
    writeFileSync(file, `#!/usr/bin/env node\n${load}("./main.js").main(${args});\n`, { mode: 0o755 });
  }
  const names = bundles[0].metafile.outputs["dist/code/index.js"].exports.join(", ");
  writeFileSync(
    "dist/index.mjs",
    `import load from "./loader.cjs";\n\nexport const { ${names} } = load("./index.js");\n`,
  );
}

/** The sandbox library's filter for Unix sockets, and what sends Java through its proxy. */
function copySandboxPrograms() {
  const vendor = "node_modules/@anthropic-ai/sandbox-runtime/vendor";
  for (const arch of ["x64", "arm64"]) {
    cpSync(`${vendor}/seccomp/${arch}/apply-seccomp`, `dist/sandbox/apply-seccomp-${arch}`);
    chmodSync(`dist/sandbox/apply-seccomp-${arch}`, 0o755);
  }
  cpSync(`${vendor}/java-proxy-agent/srt-proxy-agent.jar`, "dist/sandbox/srt-proxy-agent.jar");
}

function writeNotices() {
  const inputs = bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const packages = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const notices = [...packages].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const file = readdirSync(folder).find((one) => /^licen[cs]e/i.test(one));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), "utf8") : ""}`;
  });
  writeFileSync("dist/THIRD-PARTY-NOTICES.txt", notices.join(`\n${"-".repeat(80)}\n`));
}
