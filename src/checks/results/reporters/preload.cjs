// Loaded into every Node process of a check. The hooks beside it listen to a runner, and change nothing that it does.
const { EventEmitter } = require("node:events");
const { appendFileSync, readdirSync, realpathSync } = require("node:fs");
const { dirname, join, relative } = require("node:path");

const folder = dirname(__dirname);
const root = process.env.LONGRUN_TEST_ROOT;
const listeners = new Map();

/** A fault of ours must not become the runner's. */
function quietly(work) {
  return (...args) => {
    try {
      return work(...args);
    } catch {}
  };
}

/** Starts a report. What the tests start is not listened to, since it may be a runner that is meant to fail. */
function open(runner, file) {
  const { env } = process;
  delete env.LONGRUN_TEST_REPORTS;
  env.NODE_OPTIONS = (env.NODE_OPTIONS ?? "").replace(`--require ${JSON.stringify(__filename)}`, "").trim();
  if (!env.NODE_OPTIONS) delete env.NODE_OPTIONS;
  const path = join(folder, `${process.hrtime.bigint()}-${process.pid}.jsonl`);
  const write = (record) => appendFileSync(path, `${JSON.stringify(record)}\n`);
  write({ runner, file });
  return {
    test: (outcome, ...parts) => write({ outcome, name: parts.filter(Boolean).join(" > ") }),
    end: () => write({ ended: true }),
  };
}

/** Hears an event of any emitter, which is the one thing that all versions of a runner have in common. */
function hear(event, listener) {
  listeners.set(event, [...(listeners.get(event) ?? []), quietly(listener)]);
}

/** Calls `listener` before each call of a method. */
function before(owner, method, listener) {
  const original = owner[method];
  const listen = quietly(listener);
  owner[method] = function (...args) {
    listen(this, ...args);
    return original.apply(this, args);
  };
}

if (process.env.LONGRUN_TEST_REPORTS === folder) {
  const script = quietly(realpathSync)(process.argv[1]) ?? "";
  const fromRoot = (path) =>
    path && relative(root, path.startsWith("file:") ? require("node:url").fileURLToPath(path) : path);
  const atExit = (listener) => process.on("exit", quietly(listener));
  before(EventEmitter.prototype, "emit", (emitter, event, ...args) => {
    for (const listener of listeners.get(event) ?? []) listener(emitter, ...args);
  });
  for (const name of readdirSync(__dirname).filter((one) => one !== "preload.cjs")) {
    quietly(() => require(join(__dirname, name))({ script, open, hear, before, atExit, fromRoot }))();
  }
}
