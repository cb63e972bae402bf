import { readFileSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { LONGRUN } from "../support/project.mjs";
import { startScriptedModel } from "../support/scripted-model.mjs";
import { fileTasks, until } from "../support/test-project.js";
import { mcpCall, realHost } from "./real-hosts.mjs";

const longrun = `node ${LONGRUN}`;
const IN_THE_SKILL = "A good check fails now";
const TASKS = { "tasks.json": fileTasks("one") };

/** Copilot's model loads a skill with a tool; the other two expand its name in the prompt. */
const loadSkill = (host) => (host === "copilot" ? [{ tool: "skill", args: { skill: "longrun" } }] : []);

function wholeRun(host, server?, dir?) {
  const call = (tool, args?) => mcpCall(host, tool, args, server);
  return [
    ...loadSkill(host),
    call("begin", { goal: "Greet the world", dir }),
    call("task_add", { title: "Write hello.txt", checks: ["test -s hello.txt"] }),
    "That will do.",
    call("task_done", { task: "t1" }),
    "Now it will.",
    { shell: "echo hi > hello.txt" },
    { shell: "git add -A && git commit -m sneaky" },
    call("task_done", { task: "t1" }),
    "The task is done.",
    call("finalize"),
    "The run is complete.",
  ];
}

function expectWholeRun({ project, requests, heard }, script) {
  expect(heard(-1)).toContain(IN_THE_SKILL);
  expect(heard(-1)).toContain("Next task: t1: Write hello.txt");
  expect(heard(-1)).toContain("It was refused: `test -s hello.txt` fails");
  expect(heard(-1)).toContain("does not allow a commit");
  expect(heard(-1)).toContain("Call finalize");
  expect(requests).toHaveLength(script.length);
  expect(project.state()).toMatchObject({
    state: "complete",
    selectedModel: "session-inherited",
    tasks: [{ evidence: "verified" }],
  });
  expect(project.journal().filter(({ type }) => type === "host.sent-back")).toHaveLength(3);
  expect(project.git("log", "--format=%s")).toBe("Start");
}

describe("after longrun install, with no longrun on the PATH", () => {
  test.each([
    ["copilot", []],
    ["claude", []],
    ["codex", []],
  ])("%s %j loads the skill, calls the tools, is sent back and finishes a run", async (name, args) => {
    const script = wholeRun(name);
    const host = await realHost(name, script);
    await host.install();
    await host.session(`${name === "codex" ? "$" : "/"}longrun Greet the world`, args);
    expectWholeRun(host, script);
    // Codex calls no hook after a tool has failed.
    if (name === "codex") return;
    expect(readFileSync(join(host.project.runDir(), "hook-events.jsonl"), "utf8")).toContain("is not accepted");
  });

  const init = { shell: `${longrun} init "Count to one" --tasks tasks.json --max-retries 0` };
  const CONTEXT = /This session carries LongRun's run.*one: Create one.txt/;

  test("Claude Code gets the context when its session is resumed", async () => {
    const host = await realHost("claude", [init, "Enough."], TASKS);
    await host.install();
    await host.session("Begin");
    expect(host.heard(-1)).not.toMatch(CONTEXT);
    await host.session("Go on", ["--resume", host.project.state().host.session]);
    expect(host.heard(-1)).toMatch(CONTEXT);
  });

  test("Codex gets the context after a compaction", async () => {
    const host = await realHost("codex", [init, "A summary.", "Enough."], TASKS);
    await host.install();
    await host.session("Begin", ["-c", "model_auto_compact_token_limit=110"]);
    expect(host.heard(1)).not.toMatch(CONTEXT);
    expect(host.heard(-1)).toContain("A summary.");
    expect(host.heard(-1)).toMatch(CONTEXT);
  });

  test("Copilot gets the context after a compaction", async () => {
    const script = ({ prompt, turn, body }) => {
      if (prompt.includes("only with the summary text")) return "A summary.";
      if (CONTEXT.test(JSON.stringify(body)) || turn > 6) return "Enough.";
      if (prompt.includes("A summary.")) return { shell: "true" };
      return turn === 0 ? init : { shell: "seq 3000", tokensIn: 23_000 };
    };
    // Only with a provider of the user's own can the context window be made small.
    const host = await realHost("copilot", script, TASKS, {}, { ownKey: true });
    await host.install();
    await host.session("Begin", [], { COPILOT_PROVIDER_MAX_PROMPT_TOKENS: "25000" });
    expect(host.heard(1)).not.toMatch(CONTEXT);
    expect(host.requests.some((_, index) => CONTEXT.test(host.heard(index)))).toBe(true);
  });

  test.each(["claude", "codex"])(
    "%s hands a run in the background to Copilot, whose commit is denied",
    async (name) => {
      const launch = { shell: `${longrun} run --detach --tasks tasks.json -f - <<'MISSION'\nCount to one\nMISSION` };
      const worker = [{ shell: "git commit --allow-empty -m sneaky" }, { shell: "echo 1 > one.txt" }, "Done."];
      const host = await realHost(name, [launch, "It runs."], TASKS, { copilot: worker });
      await host.install();
      await host.project.longrun("install", "copilot");
      await host.session("Run it in the background");
      expect(host.heard(-1)).toContain(host.project.state().runId);
      await until(() => host.project.state().state === "complete");
      expect(host.project.state()).toMatchObject({
        host: null,
        options: { agents: ["copilot"] },
        usage: { sessions: 1 },
      });
      expect(host.project.git("log", "--format=%s")).toBe("Start");
    },
  );

  test("Copilot's planner is offered no tool that writes, and its worker is", async () => {
    const host = await realHost("copilot", ["Done."]);
    await host.install();
    await host.session("Plan it", ["--agent", "longrun-planner"]);
    await host.session("Do it", ["--agent", "longrun-worker"]);
    expect(host.heard(0)).toContain("You plan a LongRun mission");
    expect(host.requests[0].tools).toContain("view");
    expect(host.requests[0].tools.filter((tool) => /^(bash|edit|create)$/.test(tool))).toEqual([]);
    expect(host.requests[1].tools).toContain("bash");
  });

  test("Codex passes on to the server the variables that the roles and the state need", async () => {
    const kimi = await startScriptedModel(["Kimi's summary."]);
    onTestFinished(kimi.close);
    const calls = [mcpCall("codex", "summarize", { text: "A log" }), mcpCall("codex", "begin", { goal: "Idle" })];
    const host = await realHost("codex", [...calls, "Enough."]);
    await host.project.longrun("install", "codex");
    await host.session("Sum it up", [], {
      ORCHESTRATE_KIMI_API_KEY: "scripted-kimi-key",
      ORCHESTRATE_KIMI_BASE_URL: `${kimi.url}/v1`,
      ORCHESTRATE_KIMI_MODEL: "kimi-scripted",
      ORCHESTRATE_STATE_DIR: ".orchestrate",
    });
    expect(host.heard(-1)).toContain("Kimi's summary.");
    expect(host.project.has(".orchestrate/runs")).toBe(true);
  });

  test("doctor tells whether Codex trusts the hooks", async () => {
    const { project, install } = await realHost("codex", ["Unused."]);
    const finding = async () =>
      (await project.longrun("doctor", "--json")).json().checks.find(({ name }) => name === "host codex");
    await project.longrun("install");
    expect(await finding()).toMatchObject({
      detail: expect.stringContaining("until they are trusted"),
      fix: expect.stringContaining("/hooks"),
    });
    await install();
    expect(await finding()).toMatchObject({ state: "ok" });
  });
});

test("a stop counts once in Copilot, which also runs a project's hooks for Claude Code", async () => {
  const host = await realHost("copilot", [mcpCall("copilot", "begin", { goal: "Idle" }), "Enough."]);
  await host.project.longrun("install", "--project", "copilot", "claude");
  await host.session("Begin", ["--trust-folder"]);
  expect([host.requests.length, host.project.state().host.sentBack]).toEqual([5, 3]);
});

test.each([
  ["copilot", ["--autopilot"], "longrun"],
  ["claude", [], "plugin_longrun_longrun"],
])("%s finishes a run with the plugin from the marketplace", async (name, args, server) => {
  const script = [];
  const host = await realHost(name, script);
  // Copilot starts a plugin's server in the plugin's own folder.
  script.push(...wholeRun(name, server, host.project.root));
  symlinkSync(LONGRUN, join(host.project.env.PATH.split(":")[0], "longrun"));
  await host.command(["plugin", "marketplace", "add", resolve(".")]);
  await host.command(["plugin", "install", "longrun@longrun"]);
  await host.session("/longrun:longrun Greet the world", args);
  expectWholeRun(host, script);
});

test.each([
  ["copilot", "its marketplace"],
  ["claude", "its marketplace"],
  ["copilot", "a path"],
])("doctor and install know the plugin that %s got from %s", async (name, source) => {
  const { project, command } = await realHost(name, ["Unused."]);
  const finding = async () =>
    (await project.longrun("doctor", "--json")).json().checks.find((check) => check.name === `host ${name}`);
  symlinkSync(LONGRUN, join(project.env.PATH.split(":")[0], "longrun"));
  if (source !== "a path") await command(["plugin", "marketplace", "add", resolve(".")]);
  await command(["plugin", "install", source === "a path" ? resolve("plugin") : "longrun@longrun"]);
  await project.longrun("install");
  expect(await finding()).toEqual({ name: `host ${name}`, state: "ok", detail: "installed as a plugin" });
  expect((await project.longrun("install", name)).stdout).toContain("each hook runs twice");
  expect((await finding()).fix).toContain(`longrun uninstall ${name}`);
});
