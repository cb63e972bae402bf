import { readdirSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { probeAgent } from "../../src/agents/probe.js";
import { testProject } from "../support/test-project.js";
import { install, linesOf, NOTIFY, noticesOf, scriptedModel, signedInCopilot } from "./helpers.js";

function patient(files?, options?) {
  const project = testProject(files, options);
  project.env.GH_BIN = install(project, "gh", '[ "$1" = --version ] && echo "gh version 2.3.4"');
  return project;
}

async function doctor(project, ...flags) {
  const { code, json } = await project.longrun("doctor", "--json", ...flags);
  const { ok, checks } = json();
  const failed = checks.filter(({ state }) => state === "failed");
  expect([ok, code]).toEqual(failed.length > 0 ? [false, 2] : [true, 0]);
  for (const { fix } of failed) expect(fix).toMatch(/\w+ \w+/);
  return { failed: failed.map(({ name }) => name), ...Object.fromEntries(checks.map((check) => [check.name, check])) };
}

test("the real CLIs are found, and no model is asked", async () => {
  const { url, requests } = await scriptedModel(["Paid for"]);
  const project = patient({}, { agents: { copilot: url, codex: url, claude: url } });
  const report = await doctor(project);
  expect(report.failed).toEqual([]);
  for (const name of ["node", "git", "copilot", "codex", "claude"]) expect(report[name].detail).toMatch(/^\d+\.\d+/);
  for (const name of ["locking", "atomic writes", "detaching"]) expect(report[name].state).toBe("ok");
  expect(report.model.detail).toBe("left to copilot");
  expect(report.gh).toMatchObject({ state: "optional", fix: "Sign in with `gh auth login`." });
  expect(requests).toEqual([]);
});

test("with no agent it fails and says which to install; a command of one's own will do", async () => {
  const project = patient({}, { git: false });
  const { code, stdout } = await project.longrun("doctor");
  expect(code).toBe(2);
  expect(stdout).toMatch(/FAIL +worker .*\n.*npm install -g @github\/copilot/);
  expect(readdirSync(project.root)).toEqual([]);
  project.write({ "longrun.config.json": { agent: "cmd:true" } });
  expect((await doctor(project)).failed).toEqual([]);
});

test("a missing login fails only for an agent that a run would use", async () => {
  const project = patient();
  signedInCopilot(project, {});
  expect(await doctor(project)).toMatchObject({
    failed: ["copilot"],
    copilot: { fix: "Sign in with `copilot login`." },
  });
  project.write({ "longrun.config.json": { agent: "cmd:true" } });
  expect(await doctor(project)).toMatchObject({ failed: [], copilot: { state: "optional" } });
});

test("it names the model that would be chosen, from the cache until that is refreshed", async () => {
  const project = patient();
  signedInCopilot(project, { MODELS: "gpt-8 claude-opus-7" });
  expect((await doctor(project)).model.detail).toBe("claude-opus-7, then gpt-8, auto");
  project.env.MODELS = "claude-opus-8";
  expect((await doctor(project)).model.detail).toMatch(/^claude-opus-7/);
  expect((await doctor(project, "--refresh-model-cache")).model.detail).toBe("claude-opus-8, then auto");
  expect(linesOf(project, "calls")).toEqual([]);
});

test("a broken configuration and a broken git are each named, and the rest is still looked at", async () => {
  const project = patient({ "longrun.config.json": { maxTime: 5 } });
  signedInCopilot(project, { MODELS: "gpt-8" });
  install(project, "git", "exit 1");
  const report = await doctor(project);
  expect(report.failed).toEqual(["git", "configuration"]);
  expect(report.configuration.detail).toMatch(/longrun\.config\.json.*maxTime/s);
  install(project, "git", "echo git version 2.34.1");
  expect((await doctor(project)).git).toMatchObject({ state: "failed", detail: "2.34.1 is too old" });
});

test("--notify-test sends one, and reports a notifier that fails", async () => {
  const project = patient({ "longrun.config.json": { agent: "cmd:true", notify: NOTIFY } });
  for (const name of ["notify-send", "osascript"]) install(project, name, "true");
  await doctor(project);
  expect(noticesOf(project)).toEqual([]);
  expect((await doctor(project, "--notify-test")).failed).toEqual([]);
  expect(noticesOf(project)).toMatchObject([{ type: "test" }]);
  project.write({ "longrun.config.json": { agent: "cmd:true", notify: "exit 7" } });
  expect((await doctor(project, "--notify-test")).failed).toEqual(["notifications"]);
});

test("a CLI that hangs is given up on", async () => {
  const project = patient();
  install(project, "copilot", "trap '' TERM; sleep 300");
  // Each real tick is a second.
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
  const ticks = setInterval(() => vi.advanceTimersByTime(1_000), 10);
  onTestFinished(() => {
    clearInterval(ticks);
    vi.useRealTimers();
  });
  expect((await probeAgent("copilot", project.env)).fix).toContain("did not answer");
});
