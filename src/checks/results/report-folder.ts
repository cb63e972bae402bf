import { existsSync, lstatSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { quote } from "shell-quote";
import which from "which";
import * as z from "zod";
import { namesIn, readIfThere } from "../../system/files.js";
import { parseManifest } from "../guard/fields.js";
import { OUTCOMES, type Reading } from "./reading.js";
import { RUNNERS } from "./runners/index.js";

/** A line that a hook wrote. A report starts with its runner, names outcomes, and says that it has ended. */
const ReportLine = z.object({
  runner: z.string().optional(),
  file: z.string().optional(),
  name: z.string().optional(),
  outcome: z.enum(OUTCOMES).optional(),
  ended: z.boolean().optional(),
  ran: z.int().nonnegative().optional(),
});

export function makeReportFolder(): string {
  return realpathSync(mkdtempSync(join(tmpdir(), "longrun-tests-")));
}

/** Writes the runners' hooks into the folder, and returns the environment that loads them. */
export function installHooks(folder: string, command: string, root: string, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const write = (path: string, text: string): void => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text, { mode: 0o755 });
  };
  for (const { hooks = {} } of RUNNERS) for (const [path, text] of Object.entries(hooks)) write(path, text);

  // A build tool may remember where it found a program, so a shim is there only where nothing else works.
  const definition = [command, ...["package.json", "Makefile", "go.mod"].map((name) => readIfThere(join(root, name)))];
  const shims = RUNNERS.flatMap(({ shim }) => (shim?.when.test(definition.join("\n")) ? shim : []));
  for (const { programs, script } of shims) {
    for (const name of programs) {
      if (which.sync(name, { path: env.PATH, nothrow: true })) write(`bin/${name}`, shimOf(name, script, folder));
    }
  }
  const preload = JSON.stringify(join(folder, "node_modules/preload.cjs"));
  return {
    ...env,
    LONGRUN_TEST_REPORTS: folder,
    LONGRUN_TEST_ROOT: existsSync(root) ? realpathSync(root) : root,
    NODE_OPTIONS: `${env.NODE_OPTIONS ?? ""} --require ${preload}`.trim(),
    PYTHONPATH: [join(folder, "python"), env.PYTHONPATH].filter(Boolean).join(":"),
    PATH: shims.length > 0 && env.PATH ? `${folder}/bin:${env.PATH}` : env.PATH,
  };
}

/** The check could write here, so only plain files are read. */
export function reportsIn(folder: string, ending: string): string[] {
  const paths = namesIn(folder).flatMap((name) => (name.endsWith(ending) ? join(folder, name) : []));
  return paths.sort().flatMap((path) => (lstatSync(path).isFile() ? readFileSync(path, "utf8") : []));
}

export function readReport(text: string): Reading {
  const lines = text.split("\n").flatMap((line) => ReportLine.safeParse(parseManifest(line)).data ?? []);
  const { runner, file } = lines[0] ?? {};
  const tests = lines.flatMap(({ name, outcome }) => (name && outcome ? { name, outcome } : []));
  const end = lines.findLast((line) => line.ended);
  if (end) return { runner, tests, ran: end.ran };
  // The process of one file was killed, and the runner went on with the others.
  return file ? { runner, tests: [...tests, { name: file, outcome: "failed" }] } : { runner, tests, ran: null };
}

function shimOf(name: string, script: string, folder: string): string {
  return `#!/bin/sh
folder=${quote([folder])} node=${quote([process.execPath])}
rest=\${PATH%%"$folder/bin:"*}\${PATH#*"$folder/bin:"}
# A version manager may hand the call back to the PATH.
[ "$LONGRUN_SHIM" = "$$ ${name}" ] && PATH=$rest
export LONGRUN_SHIM="$$ ${name}"
program=$(PATH=$rest; command -v ${name})
[ "$LONGRUN_TEST_REPORTS" = "$folder" ] || exec "$program" "$@"
${script}
exec "$program" "$@"
`;
}
