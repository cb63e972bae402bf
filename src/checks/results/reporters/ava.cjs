const { join } = require("node:path");
const { pathToFileURL } = require("node:url");

const OUTCOMES = { "test-passed": "passed", "test-failed": "failed", "hook-failed": "failed" };
const FILE_FAULTS = /^(uncaught-exception|unhandled-rejection|worker-failed|process-exit|internal-error)$/;

/** Listens to AVA's changes of state. AVA takes no second reporter, and its titles change with the number of files. */
module.exports = ({ script, open, before, fromRoot }) => {
  const home = /^(.*\/ava)\/(entrypoints\/)?cli\.m?js$/.exec(script)?.[1];
  if (!home) return;
  const loaded = new Set();
  const faulty = new Set();
  let report;
  const listen = (_, { type, testFile, title, skip, todo, knownFailing, pendingTests }) => {
    const file = fromRoot(testFile);
    if (type === "selected-test") loaded.add(file);
    if (type === "selected-test" && (skip || todo)) report.test("skipped", file, title);
    else if (OUTCOMES[type])
      report.test(type === "test-passed" && knownFailing ? "skipped" : OUTCOMES[type], file, title);
    else if (FILE_FAULTS.test(type) && file && !faulty.has(file)) {
      faulty.add(file);
      report.test(loaded.has(file) ? "failed" : "unloaded", file);
    } else if (type === "timeout") {
      for (const [path, titles] of pendingTests) for (const one of titles) report.test("failed", fromRoot(path), one);
    }
  };
  const attach = ({ default: RunStatus }) => {
    before(RunStatus.prototype, "observeWorker", () => (report ??= open("ava")));
    // The event is complete only once AVA has handled it.
    before(RunStatus.prototype, "emit", (status, _, event) => listen(status, event));
    process.on("exit", () => report?.end());
  };
  import(pathToFileURL(join(home, "lib/run-status.js")).href).then(attach).catch(() => {});
};
