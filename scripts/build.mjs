// Bundles src/ into dist/. `--no-types` leaves out the declarations, which only the library's users need.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { build } from "esbuild";

process.chdir(join(import.meta.dirname, ".."));
const manifest = JSON.parse(readFileSync("package.json", "utf8"));

const peers = Object.keys(manifest.peerDependencies);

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
const shared = { bundle: true, format: "esm", outdir: "dist", metafile: true, plugins: [rawText], logLevel: "warning" };

rmSync("dist", { recursive: true, force: true });
const bundles = await Promise.all([
  build({
    ...shared,
    entryPoints: { main: "src/cli/main.ts", supervisor: "src/supervisor/main.ts", index: "src/index.ts" },
    platform: "node",
    target: "node20",
    splitting: true,
    minifyWhitespace: true,
    lineLimit: 500,
    // zod is a dependency only for the sake of the type declarations: bundled, it loads in half the time.
    external: ["fs-native-extensions", "open", ...peers],
    // What the bundled CommonJS packages expect to find.
    mainFields: ["module", "main"],
    define: { __filename: "import.meta.filename" },
    banner: {
      js: 'import { createRequire as requireFrom } from "node:module"; const require = requireFrom(import.meta.url);',
    },
  }),
  // A worker hands this file to Temporal, which runs it in a sandbox without Node.
  build({ ...shared, entryPoints: { "fleet-workflow": "src/fleet/workflow.ts" }, external: peers }),
  ...(existsSync("src/web/client.tsx")
    ? [build({ ...shared, entryPoints: { page: "src/web/client.tsx" }, minify: true })]
    : []),
]);

for (const file of new Set(Object.values(manifest.bin))) {
  const command = /longrun-(\w+)\.js/.exec(file)?.[1];
  const args = command ? `["${command}", ...process.argv.slice(2)]` : "process.argv.slice(2)";
  writeFileSync(file, `#!/usr/bin/env node\nimport { main } from "./main.js";\n\nawait main(${args});\n`, {
    mode: 0o755,
  });
}

const inputs = bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const packages = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
const notices = [...packages].sort().map((folder) => {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const file = readdirSync(folder).find((one) => /^licen[cs]e/i.test(one));
  return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), "utf8") : ""}`;
});
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", notices.join(`\n${"-".repeat(80)}\n`));

if (!process.argv.includes("--no-types"))
  execFileSync("node_modules/.bin/tsc", ["--emitDeclarationOnly"], { stdio: "inherit" });
