const { join } = require("node:path");
const { pathToFileURL } = require("node:url");

/** Reads Vitest's state, which its reporters are handed. A `--reporter` flag would replace the project's own. */
module.exports = ({ script, open, before, atExit }) => {
  const home = /^(.*\/vitest)\/vitest\.mjs$/.exec(script)?.[1];
  if (!home) return;
  let vitest;
  let report;
  let hasUnrunTest = false;
  const attach = async () => {
    const load = (name) => import(pathToFileURL(join(home, "dist", name)).href);
    const node = await load("node.js");
    for (const reporter of Object.values(node.DefaultReporter ? node : await load("reporters.js"))) {
      if (!reporter.prototype?.onInit) continue;
      before(reporter.prototype, "onInit", (_, given) => {
        vitest ??= given;
        report ??= open("vitest");
      });
    }
  };
  attach().catch(() => {});

  const visit = (task, parts) => {
    const state = task.result?.state;
    if (!task.tasks) {
      const isSkipped = /skip|todo/.test(`${task.mode} ${state}`) || (task.fails && state === "pass");
      const outcome = isSkipped ? "skipped" : { pass: "passed", fail: "failed" }[state];
      hasUnrunTest ||= !outcome;
      return outcome && report.test(outcome, ...parts);
    }
    if (task.result?.errors?.length)
      report.test(parts.length + task.tasks.length === 1 ? "unloaded" : "failed", ...parts);
    for (const inner of task.tasks) visit(inner, [...parts, inner.name]);
  };
  atExit(() => {
    const files = vitest.state.getFiles();
    for (const file of files) {
      const project = file.projectName ? `|${file.projectName}| ` : "";
      visit(file, [project + file.name]);
    }
    if (vitest.state.getUnhandledErrors().length > 0) report.test("failed", "unhandled errors");
    // With `--bail`, the run may end at any failure.
    const hasEnded = !hasUnrunTest && files.every(({ result, mode }) => result || mode !== "run");
    if (hasEnded || files.some(({ result }) => result?.state === "fail")) report.end();
  });
};
