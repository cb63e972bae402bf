import { expect, onTestFinished, test, vi } from "vitest";
import { type WatchOptions, watchRun } from "../../src/cli/live.js";
import { Run } from "../../src/store/run.js";
import { SupervisorLock } from "../../src/store/supervisor-lock.js";
import { accepted, check, finished, planned, RUN_ID, runOnDisk, started } from "./runs.js";

/** Watches a supervised run, with standard output as a pipe or as a terminal in this environment. */
async function watched(options: Partial<WatchOptions> = {}, terminal?: Record<string, string>) {
  const { run } = await runOnDisk([...planned("Parse"), started("t1")]);
  const lock = await SupervisorLock.take(run.folder.workspace);
  lock.announce({ pid: process.pid, runId: RUN_ID });
  let output = "";
  const write = (text: string) => (output += text);
  const stdout = { write, isTTY: terminal !== undefined, columns: 80, rows: 24, hasColors: () => !terminal?.NO_COLOR };
  vi.spyOn(process, "stdout", "get").mockReturnValue(stdout as never);
  for (const [name, value] of Object.entries({ CI: "", TERM: "xterm", ...terminal })) vi.stubEnv(name, value);
  onTestFinished(() => {
    vi.restoreAllMocks();
    vi.unstubAllEnvs();
  });
  const stop = new AbortController();
  const done = watchRun(await Run.open(run.folder, run.clock), {
    from: 0,
    quiet: true,
    signal: stop.signal,
    ...options,
  });
  await expect.poll(() => output, { timeout: 60_000 }).not.toBe("");
  const finish = () => run.record(accepted("t1"), ...finished([check("npm test", true)]));
  return { run, lock, stop, finish, output: () => done.then(() => output) };
}

test.each([
  ["piped", undefined],
  ["in CI", { CI: "true" }],
])("%s, it prints plain lines until the run ends", async (_, terminal) => {
  const { finish, output } = await watched({}, terminal);
  await finish();
  expect(await output()).toBe("Planned 1 task: t1\n✓ t1: Parse (verified)\n");
});

test.each(["the signal fires", "the supervisor dies"])("when %s, it prints what is unseen and returns", async (end) => {
  const { run, lock, stop, output } = await watched();
  await run.record(accepted("t1"));
  if (end === "the signal fires") stop.abort();
  else lock.release();
  expect(await output()).toContain("✓ t1");
});

test.each([{}, { NO_COLOR: "1" }])("on a terminal with %j, the block is drawn and then erased", async (terminal) => {
  const { finish, output } = await watched({}, terminal as Record<string, string>);
  await finish();
  const text = await output();
  const [drawn, left] = [text.lastIndexOf("attempt 1"), text.lastIndexOf("\x1b[2K")];
  expect(drawn).toBeGreaterThan(0);
  expect(left).toBeGreaterThan(drawn);
  expect(text.slice(left)).toContain("t1: Parse (verified)\n");
  expect(text.includes("\x1b[32m")).toBe(!("NO_COLOR" in terminal));
});
