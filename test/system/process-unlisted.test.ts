import { expect, onTestFinished, test } from "vitest";
import { isAlive } from "../support/project.mjs";

// Linux's `ps` refuses the flags that macOS needs, and so fails as it does inside a host's sandbox there.
test.runIf(process.platform === "linux")("where processes cannot be listed, the group is still ended", async () => {
  Object.defineProperty(process, "platform", { value: "darwin" });
  onTestFinished(() => void Object.defineProperty(process, "platform", { value: "linux" }));
  const { runProcess } = await import("../../src/system/process.js");
  const stop = new AbortController();
  let pid = 0;
  const { ending } = await runProcess({
    command: "/bin/sh",
    args: ["-c", "trap 'wait; exit' TERM; sleep 300 & echo $!; wait"],
    cwd: "/",
    env: { PATH: "/usr/bin:/bin" },
    owner: "0",
    signal: stop.signal,
    onStdout(chunk) {
      pid = Number(chunk.toString());
      stop.abort();
    },
  });
  expect([ending, pid > 0, isAlive(pid)]).toEqual(["stopped", true, false]);
});
