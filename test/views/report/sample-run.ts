import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { newRun, taskSpec } from "../../../src/core/new-run.js";
import { Options } from "../../../src/core/options.js";
import { Run } from "../../../src/store/run.js";
import { runFolder } from "../../../src/store/run-folder.js";
import { workspaceAt } from "../../../src/store/workspace.js";
import { userCheckout } from "../../../src/engine/checkout.js";

function result(name, passed, output = "") {
  return { kind: "command", name, passed, output, failed: [], ran: null };
}

/** A run in a real repository, moved on by events and a clock that only the test advances. */
export async function sampleRun({ mission = "Build it", name = "sample", tasks, options = {}, env = {} }) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "longrun-report-")));
  execFileSync("git", ["init", "--quiet", root]);
  const workspace = workspaceAt(root, { PATH: process.env.PATH, HOME: root, ...env });
  let now = Date.parse("2026-03-01T22:00:00Z");
  const clock = { now: () => now, sleep: async () => {} };
  const [runId, at] = ["20260301-220000-sample", new Date(now).toISOString()];
  const first = newRun({ runId, name, mission, options: Options.parse(options), testCommand: null, branch: null, at });
  const run = await Run.create(runFolder(workspace, runId), first, mission, [], clock);
  const after = (minutes, ...events) => {
    now += minutes * 60_000;
    return run.record(...events);
  };
  const write = (path, text) => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  };
  const start = await userCheckout(workspace).snapshot();
  const specs = tasks.map(({ id, title, ...rest }) => taskSpec(id, title, rest));
  const checks = [...new Set(specs.flatMap((spec) => spec.checks))];
  await after(
    1,
    { type: "run.explored", tree: start, head: null, checks: [] },
    { type: "tasks.added", tasks: specs, origin: "file" },
    { type: "tasks.entered", tasks: specs.map(({ id }) => id), checks: checks.map((check) => result(check, false)) },
  );
  const who = (model) => ({ agent: "claude", model });
  const begin = (task, { model = "opus", where = "workspace", output = "" } = {}) => {
    const log = `attempts/${run.state.usage.sessions + 1}/output.log`;
    write(join(run.folder.dir, log), output);
    const base = run.state.agreed.tree;
    return after(0, { type: "session.started", role: "worker", task, log, base, from: base, where, ...who(model) });
  };
  const attempt = async (task, minutes, session = {}) => {
    await begin(task, session);
    const spend = { credits: null, costUsd: minutes / 10, tokens: minutes * 9_000 };
    const ended = { role: "worker", task, ending: { kind: "finished" }, spend, timeMs: minutes * 60_000 };
    await after(
      minutes,
      { type: "session.ended", ...ended, ...who(session.model ?? "opus") },
      { type: "task.submitted", task, submission: { outcome: "done" }, summary: session.summary },
    );
  };
  return {
    root,
    run,
    after,
    begin,
    attempt,
    refuse: (task, message, detail = "") =>
      after(2, { type: "task.refused", task, tree: start, refusal: { kind: "check", message, detail } }),
    async accept(task, files, rest = {}) {
      for (const [path, text] of Object.entries(files)) write(join(root, path), text);
      const tree = await userCheckout(workspace).snapshot();
      const work = { base: run.state.agreed.tree, tree, files: Object.keys(files) };
      const none = { checks: [], ownTests: [], allowedEdits: [], editedTests: [] };
      const { yardstick } = run.state.agreed;
      await after(2, { type: "task.accepted", task, evidence: "verified", work, yardstick, ...none, ...rest });
    },
    complete: (forced = false) =>
      after(
        2,
        { type: "run.verified", tree: start, checks: checks.map((check) => result(check, !forced)), act: false },
        { type: "run.completed", forced },
      ),
  };
}
