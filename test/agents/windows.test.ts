import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { LONGRUN } from "../support/project.mjs";

const ON_WINDOWS = 'data:text/javascript,Object.defineProperty(process, "platform", { value: "win32" })';
const longrun = (...args) =>
  spawnSync(process.execPath, ["--import", ON_WINDOWS, LONGRUN, ...args], { env: {}, encoding: "utf8" });

test("native Windows gets one refusal that points to WSL, and a hook stays out of its host's way", () => {
  const { status, stderr, stdout } = longrun("status", "--json");
  expect([status, JSON.parse(stdout).error.code]).toEqual([2, "missing-prerequisite"]);
  expect(stderr).toMatch(/^longrun: .*wsl --install.*\n$/);
  expect(longrun("hook", "pre-tool")).toMatchObject({ status: 0, stdout: "", stderr: "" });
});
