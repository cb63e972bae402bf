/** Listens to the events of Mocha's root suite and of its runner. */
module.exports = ({ open, hear, atExit, fromRoot }) => {
  let loading;
  let runner;
  let report;
  // Mocha runs nothing once a file has failed to load. Its parallel workers load files too, and are left out.
  hear("pre-require", (suite, _, file) => (loading = !runner && suite.root && file));
  hear("post-require", () => (loading = undefined));
  atExit((code) => {
    if (!loading) return;
    report = open("mocha");
    report.test(code === 0 ? "endedEarly" : "unloaded", fromRoot(loading));
    report.end();
  });

  hear("start", (emitter) => {
    if (runner || !emitter.suite?.root) return;
    runner = emitter;
    report = open("mocha");
  });
  for (const [event, outcome] of Object.entries({ pass: "passed", fail: "failed", pending: "skipped" })) {
    hear(event, (emitter, test) => {
      if (emitter === runner) report.test(outcome, fromRoot(test.file ?? test.parent?.file), ...test.titlePath());
    });
  }
  hear("end", (emitter) => emitter === runner && report.end());
};
