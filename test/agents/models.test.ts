import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { withCopilotServer } from "../../src/agents/copilot-server.js";
import { modelAskedFor } from "../../src/agents/model-request.js";
import { modelChain } from "../../src/agents/models.js";
import { probeAgent } from "../../src/agents/probe.js";
import { realAgentEnv } from "../support/real-agents.mjs";
import { startScriptedModel } from "../support/scripted-model.mjs";
import { NOW, newFolder, withProgram } from "./sessions.mjs";

const HOUR = 3_600_000;
const LISTED =
  "gpt-9-mini gpt-8.2-codex gpt-8.2 gpt-4o gpt-oss-120b claude-opus-7.9 claude-opus-7.10 claude-opus-8:disabled claude-sonnet-7 gemini-5-pro";

/** Stands in for a signed-in `copilot --headless`, with the account in LOGIN and its models in MODELS. */
const SERVER = String.raw`process.stdin.on("data", (frame) => {
  const { id, method } = JSON.parse(String(frame).split("\r\n\r\n")[1]);
  const models = process.env.MODELS.split(" ").map((m) => ({ id: m.split(":")[0], name: "模型", policy: { state: m.split(":")[1] } }));
  const result = method === "models.list" ? { models } : { isAuthenticated: Boolean(process.env.LOGIN), login: process.env.LOGIN };
  const body = JSON.stringify({ id, result });
  process.stdout.write("Content-Length: " + Buffer.byteLength(body) + "\r\n\r\n" + body);
})`;
const copilot = {
  ...withProgram("copilot", '[ "$1" = --version ] && echo "CLI 1.2.3." || exec "$NODE" -e "$SERVER"'),
  SERVER,
};
const chain = ({ env, ...query } = {}) =>
  modelChain({
    agent: "copilot",
    env: { ...copilot, LOGIN: "a", MODELS: LISTED, ...env },
    home: newFolder(),
    now: NOW,
    order: ["opus", "sonnet", "gpt", "gemini"],
    ...query,
  });

describe("modelChain", () => {
  test.each([
    [{}, "claude-opus-7.10 claude-sonnet-7 gpt-8.2 gemini-5-pro auto"],
    [{ order: ["gemini", "grok"], family: "GPT" }, "gpt-8.2 gemini-5-pro auto"],
    [{ order: [], family: "claude-opus-7.9" }, "claude-opus-7.9 auto"],
    [{ order: ["gpt"], family: "claude-opus-1" }, "claude-opus-1 gpt-8.2 auto"],
    [{ env: { MODELS: "auto" } }, "auto"],
    [{ env: { LOGIN: "" } }, ""],
    [{ env: { SERVER: "process.exit(1)" } }, ""],
    [{ env: { COPILOT_PROVIDER_BASE_URL: "http://127.0.0.1" } }, ""],
    [{ agent: "codex", family: "sonnet" }, ""],
    [{ agent: "claude" }, ""],
    [{ agent: "claude", family: "sonnet" }, "sonnet"],
    [{ agent: "claude", family: "claude-opus-4.5" }, "claude-opus-4-5"],
  ])("%j gives %j", async (query, models) => {
    expect((await chain(query)).join(" ")).toBe(models);
  });

  test("keeps an account's list for a day, unless it is refreshed or damaged", async () => {
    const home = newFolder();
    const best = async (MODELS, { LOGIN = "a", ...query } = {}) =>
      (await chain({ home, env: { MODELS, LOGIN }, ...query }))[0];
    expect(await best("gpt-1")).toBe("gpt-1");
    const file = join(home, "models", readdirSync(join(home, "models"))[0]);
    expect(await best("gpt-2", { now: NOW + 23 * HOUR })).toBe("gpt-1");
    expect(await best("gpt-3", { LOGIN: "b" })).toBe("gpt-3");
    expect(await best("gpt-4", { refresh: true })).toBe("gpt-4");
    writeFileSync(file, readFileSync(file).subarray(0, 30));
    expect(await best("gpt-5")).toBe("gpt-5");
    expect(await best("gpt-6", { now: NOW + 25 * HOUR })).toBe("gpt-6");
  });
});

describe("modelAskedFor", () => {
  test.each([
    ["use Sonnet", "sonnet"],
    ["Add CSV export. Please use the latest Opus model.", "opus"],
    ["Fix the build (use claude-opus-4.5)", "claude-opus-4.5"],
    ["Port it to Go, and use Claude Sonnet 4.6 for this task", "claude-sonnet-4.6"],
    ["Use GPT-5 mini to fix the tests", "gpt-5-mini"],
    ["# Export\r\n\r\n- use `gemini`\r\n- keep it small", "gemini"],
    ["Use Sonnet to write the tests", "sonnet"],
    ["Login is broken. Fix it with Opus", "opus"],
    ["用 Sonnet 写测试", "sonnet"],
    ["用 GPT", "gpt"],
    ["修复登录问题，请使用Sonnet模型。", "sonnet"],
    ["用 Opus 完成这个任务", "opus"],
  ])("%j asks for %s", (mission, model) => expect(modelAskedFor(mission)).toBe(model));

  test.each([
    "add a GPT client",
    "make the app use GPT for summaries",
    "Make the app use GPT.",
    "Use GPT for summaries in the app",
    "Don't use Sonnet",
    "Use gpt-tokenizer.",
    "Use the Gemini API",
    "Use Opus to encode the audio",
    'Change the label to "Fast: use Haiku."',
    "让应用使用 GPT",
    "用 GPT 生成摘要的功能",
    "不要用 GPT",
  ])("%j only mentions one", (mission) => expect(modelAskedFor(mission)).toBeUndefined());
});

describe("probeAgent", () => {
  test("reads the real CLIs without a request to the model", async () => {
    const { url, requests, close } = await startScriptedModel(["Unused."]);
    const env = realAgentEnv({ copilot: url, codex: url, claude: url }, newFolder());
    const version = expect.stringMatching(/^\d+\.\d+\.\d+$/);
    expect(await probeAgent("copilot", env)).toEqual({ path: env.COPILOT_BIN, version, loggedIn: true });
    expect(await probeAgent("codex", env)).toMatchObject({ version, loggedIn: "unknown" });
    expect(await probeAgent("claude", env)).toMatchObject({ version, loggedIn: true });
    expect(await probeAgent("claude", { ...env, ANTHROPIC_API_KEY: undefined })).toMatchObject({ loggedIn: false });
    const status = await withCopilotServer(env.COPILOT_BIN, env, (call) => call("auth.getStatus"));
    expect(status.flag("isAuthenticated")).toBe(false);
    expect(requests).toEqual([]);
    await close();
  });

  test.each([
    ["copilot", { ...copilot, MODELS: "" }, false, "copilot login"],
    ["codex", { ...withProgram("codex", '[ "$1" = --version ]'), HOME: newFolder() }, false, "codex login"],
    ["codex", withProgram("codex", "exit 7"), "unknown", "exited with code 7"],
    ["claude", { PATH: newFolder() }, "unknown", "npm install -g @anthropic-ai/claude-code"],
  ])("gives the fix for %s (%#)", async (kind, env, loggedIn, fix) => {
    expect(await probeAgent(kind, env)).toMatchObject({ loggedIn, fix: expect.stringContaining(fix) });
  });
});
