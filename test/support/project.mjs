import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { realAgentEnv } from "./real-agents.mjs";

export const LONGRUN = fileURLToPath(new URL("../../dist/longrun.js", import.meta.url));

/** A Node project with one green test and one red one: `add` subtracts. */
export const CALCULATOR = {
  "package.json": JSON.stringify({ name: "calculator", type: "module", scripts: { test: "node --test" } }),
  "calc.js": "export const add = (a, b) => a - b;\nexport const double = (a) => a * 2;\n",
  "test/calc.test.js": `import assert from "node:assert";
import test from "node:test";
import { add, double } from "../calc.js";
test("adds", () => assert.equal(add(2, 3), 5));
test("doubles", () => assert.equal(double(2), 4));
`,
};

/**
 * A real repository in a temporary folder, with an environment that holds no agent, login or setting of this machine.
 * `agents` gives the pinned CLIs their scripted models, as for `realAgentEnv`. Call `remove` when done.
 */
export function makeProject(files = {}, { git: isRepository = true, agents = {}, folder = "project" } = {}) {
  const outside = realpathSync(mkdtempSync(join(tmpdir(), "longrun-test-")));
  const root = join(outside, folder);
  const env = { ...realAgentEnv(agents, outside), GIT_CONFIG_NOSYSTEM: "1", OUTSIDE: outside };
  // A supervisor asks the system bus to keep the machine awake; a test is not to reach the real one.
  env.DBUS_SYSTEM_BUS_ADDRESS = `unix:path=${join(outside, "no-bus")}`;
  const children = new Set();
  let scripts = 0;
  const project = {
    root,
    /** A folder beside the workspace, which scripts know as $OUTSIDE. */
    outside,
    env,
    write(more) {
      for (const [path, text] of Object.entries(more)) {
        mkdirSync(dirname(join(root, path)), { recursive: true });
        writeFileSync(
          join(root, path),
          typeof text === "string" || Buffer.isBuffer(text) ? text : JSON.stringify(text),
        );
      }
    },
    read: (path) => readFileSync(join(root, path), "utf8"),
    has: (path) => existsSync(join(root, path)),
    git: (...args) => execFileSync("git", args, { cwd: root, env, encoding: "utf8", stdio: "pipe" }).trim(),
    /** The spec of an agent that is this shell script. Its prompt is in the file $BRIEF; `report JSON` writes its report. */
    agent(script) {
      const path = join(outside, `agent-${++scripts}.sh`);
      const prelude = [
        'BRIEF="$OUTSIDE/$LONGRUN_ROLE-$LONGRUN_TASK_ID-$LONGRUN_ATTEMPT.md"; cat > "$BRIEF"',
        'report() { printf %s "$1" > "$LONGRUN_REPORT"; }',
      ];
      writeFileSync(path, [...prelude, script, ""].join("\n"));
      return `cmd:sh '${path}'`;
    },
    /** What a scripted agent was told. */
    brief: (task, attempt = 1, role = "worker") => readFileSync(join(outside, `${role}-${task}-${attempt}.md`), "utf8"),
    /** Starts the command. `done` gives its exit code and output. */
    start(args, { cwd = root, env: more, input } = {}) {
      const child = spawn(process.execPath, [LONGRUN, ...args], { cwd, env: { ...env, ...more } });
      const output = { stdout: "", stderr: "" };
      for (const name of ["stdout", "stderr"])
        child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
      child.stdin.on("error", () => {}).end(input);
      children.add(child);
      const done = once(child, "close").then(([code]) => {
        children.delete(child);
        return { code, ...output, json: () => JSON.parse(output.stdout) };
      });
      return { child, output, done };
    },
    longrun: (...args) => project.start(args).done,
    /** A run in the foreground. */
    run: (...args) => project.longrun("run", "--foreground", ...args),
    status: async (...run) => (await project.longrun("status", "--json", ...run)).json(),
    runDir: () => join(root, ".longrun/runs", project.read(".longrun/state/latest-run-id").trim()),
    /** The latest run's `status.json` and journal, straight from the disk. */
    state: () => JSON.parse(readFileSync(join(project.runDir(), "status.json"), "utf8")),
    journal: () =>
      readFileSync(join(project.runDir(), "journal.jsonl"), "utf8")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    events: (type) => project.journal().filter((entry) => entry.type === type),
    runFile: (path) => readFileSync(join(project.runDir(), path), "utf8"),
    async remove() {
      for (const child of children) child.kill("SIGKILL");
      const records = [".git", ".longrun/private/.git"].map((gitDir) => join(gitDir, "longrun/supervisor.pid"));
      if (records.some(project.has)) await project.longrun("stop");
      rmSync(outside, { recursive: true, force: true, maxRetries: 5 });
    },
  };
  mkdirSync(root, { recursive: true });
  writeFileSync(
    join(env.HOME, ".gitconfig"),
    "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n",
  );
  project.write(files);
  if (isRepository) {
    project.git("init", "--quiet");
    project.git("add", "--all");
    project.git("commit", "--quiet", "--allow-empty", "--message", "Start");
  }
  return project;
}

/** Resolves with the first truthy value. A condition that throws is not met yet. */
export async function until(condition, timeoutMs = 60_000) {
  let last;
  for (const end = Date.now() + timeoutMs; Date.now() < end; await pause(15)) {
    try {
      const value = await condition();
      if (value) return value;
    } catch (error) {
      last = error;
    }
  }
  throw new Error(`It never came true: ${condition}`, { cause: last });
}

/** A zombie is not alive, and a container may have nobody to collect it. */
export function isAlive(pid) {
  try {
    return !execFileSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" })
      .trim()
      .startsWith("Z");
  } catch {
    return false;
  }
}
