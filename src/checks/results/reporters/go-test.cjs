// Runs `go test -json` in place of `go test`, reports its events, and prints what `go test` would have printed.
const { spawn } = require("node:child_process");
const { appendFileSync, fstatSync } = require("node:fs");
const { createInterface } = require("node:readline");

const [go, ...args] = process.argv.slice(2);
const { LONGRUN_TEST_REPORTS: folder, ...env } = process.env;
const has = (flag) => [...args, ...(env.GOFLAGS ?? "").split(" ")].some((arg) => flag.test(arg));
const [wantsJson, isVerbose] = [has(/^--?json(=true)?$/), has(/^--?(test\.)?v(=true)?$/)];
const OUTCOMES = { pass: "passed", fail: "failed", skip: "skipped" };
const path = `${folder}/${process.hrtime.bigint()}-${process.pid}.jsonl`;
const write = (record) => appendFileSync(path, `${JSON.stringify(record)}\n`);
const packages = new Map();

function take({ Action, Package, Test, Output = "" }) {
  if (Action === "build-output" && !wantsJson) process.stderr.write(Output);
  if (!Package) return;
  if (!packages.has(Package)) packages.set(Package, { outputs: [], outcomes: new Map() });
  const { outputs, outcomes } = packages.get(Package);
  // Without -json, the verdict of a subtest is indented.
  const depth = Test && Output.startsWith("--- ") ? Test.split("/").length - 1 : 0;
  if (Output) outputs.push({ Test, Output: "    ".repeat(depth) + Output });
  // A test that never ends has crashed or timed out.
  if (Test && (Action === "run" || OUTCOMES[Action])) outcomes.set(Test, OUTCOMES[Action] ?? "failed");
  if (Test || !OUTCOMES[Action]) return;
  packages.delete(Package);
  for (const [test, outcome] of outcomes) write({ outcome, name: `${Package} > ${test}` });
  if (Action === "fail" && ![...outcomes.values()].includes("failed")) {
    write({ outcome: outcomes.size > 0 ? "failed" : "unloaded", name: Package });
  }
  const quiet = (one) =>
    one.Test
      ? outcomes.get(one.Test) === "failed" && !one.Output.startsWith("=== ")
      : Action === "fail" || /^(ok  |\?   )?\t/.test(one.Output);
  if (!wantsJson) for (const one of isVerbose ? outputs : outputs.filter(quiet)) process.stdout.write(one.Output);
}

function runAndReport() {
  write({ runner: "go" });
  const child = spawn(go, [args[0], "-json", ...args.slice(1)], { env, stdio: ["inherit", "pipe", "inherit"] });
  // A reader such as `grep -q` may leave early.
  process.stdout.on("error", () => {});
  createInterface({ input: child.stdout }).on("line", (line) => {
    if (wantsJson || !line.startsWith("{")) process.stdout.write(`${line}\n`);
    if (line.startsWith("{")) take(JSON.parse(line));
  });
  return child.on("close", () => write({ ended: true }));
}

// The quiet form can only be imitated, so a command that pipes it or saves it gets the real one, and no names.
const isRead = fstatSync(1).isFIFO() || fstatSync(1).isFile();
const running = isRead && !isVerbose && !wantsJson ? spawn(go, args, { env, stdio: "inherit" }) : runAndReport();
running.on("close", (code) => (process.exitCode = code ?? 1));
