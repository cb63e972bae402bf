const { existsSync, readFileSync } = require("node:fs");

/** Listens to the events of node:test, in the process of each test file. */
module.exports = ({ script, open, hear, atExit, fromRoot }) => {
  const ownFile = process.env.NODE_TEST_CONTEXT ? fromRoot(script) : undefined;
  let report = ownFile && open("node:test", ownFile);
  let startsFiles;
  let declared = 0;
  let finished = 0;
  let failures = 0;
  const within = [];

  hear("test:enqueue", (_, { name }) => {
    // `node --test` repeats what its children report.
    startsFiles ??= !report && /\.[cm]?[jt]sx?$/.test(name) && existsSync(name);
    if (!startsFiles) report ||= open("node:test");
    declared += 1;
  });
  hear("test:start", (_, { name, nesting }) => within.splice(nesting, Infinity, { name, failures }));
  const finish =
    (outcome) =>
    (_, { name, nesting, file, skip, todo, details }) => {
      if (!report) return;
      finished += 1;
      const parts = [ownFile ?? fromRoot(file ?? script), ...within.slice(0, nesting).map((one) => one.name), name];
      if (/^(test name does not match pattern|'only' option not set)$/.test(skip)) return;
      if ([skip, todo].some((mark) => mark !== undefined && mark !== false)) return report.test("skipped", ...parts);
      // A suite counts only when it failed by itself, and a test not when it failed through its subtests.
      if (outcome === "passed" ? details.type === "suite" : within[nesting]?.failures < failures) return;
      if (outcome === "failed") failures += 1;
      report.test(outcome, ...parts);
    };
  hear("test:pass", finish("passed"));
  hear("test:fail", finish("failed"));

  let ranToEnd = false;
  let thrown;
  hear("beforeExit", () => (ranToEnd = true));
  hear("uncaughtExceptionMonitor", (_, error) => (thrown = error));
  atExit((code) => {
    if (!report) return;
    const file = ownFile ?? fromRoot(script);
    const isPlain = declared === 0 && isPlainScript(script);
    if (code !== 0 && failures === 0) {
      const didLoad =
        finished > 0 || (isPlain && !/SyntaxError|MODULE_NOT_FOUND/.test(`${thrown?.name} ${thrown?.code}`));
      report.test(didLoad ? "failed" : "unloaded", file);
    } else if (isPlain && (ranToEnd || isExitOf(script))) report.test("passed", file);
    else if (!ranToEnd && (declared === 0 || finished < declared)) report.test("endedEarly", file);
    report.end();
  });
};

/** A script that tests by throwing is one test, under the name of its file. */
function isPlainScript(path) {
  const code = readFileSync(path, "utf8").replace(/\/\*[^]*?\*\/|^\s*\/\/.*/gm, "");
  return !code.includes("node:test") && /\b(assert|throw|require|import)\b/.test(code);
}

/** The script itself called `process.exit`, and not the code that it tests. */
function isExitOf(path) {
  const caller = new Error().stack
    .split(/at process\.exit .*\n/)
    .at(-1)
    .split("\n")[0];
  return caller.includes(path) || decodeURI(caller).includes(path);
}
