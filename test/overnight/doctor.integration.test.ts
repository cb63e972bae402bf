import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { probeAgent } from "../../src/agents/probe.js";
import { testProject } from "../support/test-project.js";
import { install, NOTIFY, noticesOf, scriptedModel } from "./helpers.js";

function patient(files?, options?) {
  const project = testProject(files, options);
  project.env.GH_BIN = install(project, "gh", '[ "$1" = --version ] && echo "gh version 2.3.4"');
  return project;
}

async function signedIn(account?, files?) {
  return patient(files, { agents: { copilot: (await scriptedModel(["Paid for"], account)).url } });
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
  expect(report.model.detail).toBe("claude-sonnet-4.6, then gpt-5.5, auto");
  expect(report["paid by"].detail).toBe("copilot: the subscription of the token in COPILOT_GITHUB_TOKEN");
  expect(report.claude.detail).toContain(", logged in");
  expect(report["claude permissions"]?.state).toBe(process.getuid() === 0 ? "optional" : undefined);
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
  const project = await signedIn();
  delete project.env.COPILOT_GITHUB_TOKEN;
  expect(await doctor(project)).toMatchObject({
    failed: ["copilot"],
    copilot: { fix: "Sign in with `copilot login`." },
  });
  project.write({ "longrun.config.json": { agent: "cmd:true" } });
  expect(await doctor(project)).toMatchObject({ failed: [], copilot: { state: "optional" } });
});

test("it sees a policy that cancels --yolo", async () => {
  const project = await signedIn();
  mkdirSync(join(project.env.HOME, ".copilot"));
  const settings = { permissions: { disableBypassPermissionsMode: "disable" } };
  writeFileSync(join(project.env.HOME, ".copilot/settings.json"), JSON.stringify(settings));
  expect((await doctor(project)).failed).toEqual(["copilot permissions"]);
});

test("it names the model that would be chosen, from the cache until that is refreshed", async () => {
  const account = { models: ["gpt-5.5", "claude-opus-5"] };
  const project = await signedIn(account);
  expect((await doctor(project)).model.detail).toBe("claude-opus-5, then gpt-5.5, auto");
  account.models = ["claude-opus-5.5"];
  expect((await doctor(project)).model.detail).toMatch(/^claude-opus-5,/);
  expect((await doctor(project, "--refresh-model-cache")).model.detail).toBe("claude-opus-5.5, then auto");
});

test("a broken configuration and a broken git are each named, and the rest is still looked at", async () => {
  const project = await signedIn({}, { "longrun.config.json": { maxTime: 5 } });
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
  expect((await probeAgent("copilot", project.env)).fix.message).toContain("did not answer");
});
