import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { logActivity } from "../../src/store/activity-log.js";
import { recentActivity, runningChecks, watchCheck } from "../../src/store/live-output.js";
import { sampleRun } from "../views/report/sample-run.js";

async function folderOfRun() {
  const { root, run } = await sampleRun({ tasks: [], env: { API_KEY: "hunter2-hunter2" } });
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  return run.folder;
}

test("only the end of an agent's words is kept, for its own session, without secrets", async () => {
  const folder = await folderOfRun();
  const worker = { role: "worker", task: "../a" };
  for (let at = 0; at < 500; at += 1)
    logActivity(folder, { ...worker, type: "text", text: `${at} hunter2-hunter2 ${"x".repeat(1_000)}` }, at);
  const said = recentActivity(folder, worker, new Date(498).toISOString());
  expect(said.map(({ text }) => text.slice(0, 14))).toEqual(["498 ${API_KEY}", "499 ${API_KEY}"]);
  expect(recentActivity(folder, { role: "judge", task: "../a" }, "")).toEqual([]);
  const live = join(folder.dir, "live");
  expect(statSync(join(live, readdirSync(live)[0])).size).toBeLessThan(140_000);
});

test("a check is shown until it ends or its process is gone, and a secret cut in two stays hidden", async () => {
  const folder = await folderOfRun();
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const [ending, killed] = [watchCheck(folder, "test hunter2-hunter2"), watchCheck(folder, "other")];
  for (const chunk of ["key hunter2-", "hunter2 ok"]) ending.write(Buffer.from(chunk));
  vi.advanceTimersByTime(1_000);
  expect(runningChecks(folder)[0]).toMatchObject({ command: "test ${API_KEY}", output: "key ${API_KEY} ok" });
  ending.close();
  expect(runningChecks(folder)).toMatchObject([{ command: "other" }]);
  vi.setSystemTime(Date.now() + 60_000);
  expect(runningChecks(folder)).toEqual([]);
  killed.close();
});
