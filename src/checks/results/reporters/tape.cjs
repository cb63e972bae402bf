/** Listens to tape's tests. Its TAP names no file, and is often piped into a formatter. */
module.exports = ({ script, open, hear, atExit, fromRoot }) => {
  const tests = new Map();
  let report;
  let thrown;
  hear("_push", (results, test) => {
    if (!Array.isArray(results.tests)) return;
    report ??= open("tape");
    tests.set(test, { parts: [fromRoot(firstOwnFile(fullStack()) ?? script), test.name] });
  });
  hear(
    "test",
    (parent, test) => tests.has(parent) && tests.set(test, { parts: [...tests.get(parent).parts, test.name] }),
  );
  hear(
    "prerun",
    (test) => tests.has(test) && (tests.get(test).outcome = test._skip || test._todo ? "skipped" : "passed"),
  );
  hear("result", (test, { ok, todo, skip }) => {
    if (ok === false && !todo && !skip && tests.has(test)) tests.get(test).outcome = "failed";
  });
  hear("uncaughtExceptionMonitor", (_, error) => (thrown = error));

  atExit(() => {
    const started = [...tests].filter(([, { outcome }]) => outcome);
    if (started.length === 0 && thrown && (report || script.endsWith("/tape/bin/tape"))) {
      // The test file is the outermost of the project's files that were being loaded.
      const file = thrown.requireStack?.findLast(isOwn) ?? firstOwnFile(thrown.stack.split("\n").reverse().join("\n"));
      if (file) (report ??= open("tape")).test("unloaded", fromRoot(file));
    }
    for (const [test, { parts, outcome }] of started) report.test(test.ended ? outcome : "failed", ...parts);
    if (started.length > 0 || thrown) report?.end();
  });
};

function fullStack() {
  const limit = Error.stackTraceLimit;
  Error.stackTraceLimit = 30;
  const { stack } = new Error();
  Error.stackTraceLimit = limit;
  return stack;
}

function firstOwnFile(stack) {
  const places = stack.matchAll(/(?:^|\(|at (?:async )?|imported from )((?:file:\/\/)?\/.*?\.[cm]?[jt]sx?)(?::\d|$)/gm);
  return [...places].map(([, path]) => path).find(isOwn);
}

function isOwn(path) {
  return !path.includes("/node_modules/");
}
