const Module = require("node:module");
const { relative } = require("node:path");

/** Listens where Jest adds up its results. A `--reporters` flag would replace the project's own reporters. */
module.exports = ({ script, open, before }) => {
  if (!/jest|craco|scripts\/test\.js$/.test(script)) return;
  let report;
  let files = 0;
  const add = (_, all, { testFilePath, testResults, testExecError }) => {
    const file = relative(process.cwd(), testFilePath);
    for (const { status, ancestorTitles, title } of testResults) {
      report.test(/^(passed|failed)$/.test(status) ? status : "skipped", file, ...ancestorTitles, title);
    }
    if (testExecError) report.test(testResults.length > 0 ? "failed" : "unloaded", file);
    if (++files === all.numTotalTestSuites || all.numFailedTestSuites > 0 || testResults.some(isFailure)) report.end();
  };
  const load = Module._load;
  Module._load = function (request, parent, ...rest) {
    const loaded = load.call(this, request, parent, ...rest);
    if (request !== "@jest/test-result" || !parent.filename.includes("/@jest/core/")) return loaded;
    const copy = Object.defineProperty({ ...loaded }, "__esModule", { value: true });
    before(copy, "makeEmptyAggregatedTestResult", () => (report ??= open("jest")));
    before(copy, "addResult", add);
    return copy;
  };
};

/** With `--bail`, the run may end at any failure. */
function isFailure({ status }) {
  return status === "failed";
}
