import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { proxyVariables } from "../../src/agents/codex.js";
import { openAiService } from "../../src/agents/openai-service.js";
import { defaultAgent, parseAgent, requireAgent } from "../../src/agents/spec.js";
import { newFolder, session, withProgram } from "./sessions.mjs";

test.each([
  ["copilot", { kind: "copilot" }],
  ["Claude: opus", { kind: "claude", model: "opus" }],
  ["openai:qwen3:8b", { kind: "openai", model: "qwen3:8b" }],
  ["cmd:echo a:b", { kind: "cmd", command: "echo a:b" }],
])("reads %j", (spec, parsed) => expect(parseAgent(spec)).toEqual(parsed));

test.each(["", "gemini", "constructor", "cmd:", "dsh:x"])("refuses %j with examples", (spec) => {
  expect(() => parseAgent(spec)).toThrow("cmd:./my-agent.sh");
});

test("the default is the first agent that is installed", () => {
  const [claude, codex] = [withProgram("claude", ""), withProgram("codex", "")];
  const PATH = claude.PATH.split(":")[0];
  expect(defaultAgent({ PATH: newFolder() })).toBeUndefined();
  expect(defaultAgent({ PATH })).toBe("claude");
  expect(defaultAgent({ PATH, ORCHESTRATE_CODEX_BIN: codex.CODEX_BIN })).toBe("codex");
});

test.each([
  ["codex", "worker", {}, "npm install -g @openai/codex"],
  ["copilot", "judge", { COPILOT_BIN: "/no/such" }, 'COPILOT_BIN is "/no/such"'],
  ["openai:m", "worker", { OPENAI_API_KEY: "k" }, "cannot be the worker"],
  ["openai", "judge", { OPENAI_API_KEY: "k" }, "Write openai:MODEL"],
  ["openai:m", "judge", {}, "Set OPENAI_API_KEY, or name another variable as openai.keyVariable in"],
])("%s is refused as %s", (spec, role, env, message) => {
  expect(() => requireAgent(spec, role, env)).toThrow(message);
});

test("the configuration names the service before the variables do, and they before the file", () => {
  const HOME = newFolder();
  mkdirSync(join(HOME, ".dsh"));
  writeFileSync(
    join(HOME, ".dsh/vision.env"),
    '\ufeff# Kimi\r\nexport VISION_API_KEY="file"\r\nVISION_BASE_URL = http://file.test\r\n',
  );
  const kimi = { HOME, ORCHESTRATE_KIMI_API_KEY: "kimi", ORCHESTRATE_KIMI_BASE_URL: "http://kimi.test" };
  const openai = { baseUrl: "http://own.test", keyVariable: "OWN" };
  expect(openAiService({ HOME })).toMatchObject({ key: "file", baseUrl: "http://file.test" });
  expect(openAiService({ HOME, ORCHESTRATE_KIMI_BASE_URL: "http://kimi.test" })).toMatchObject({
    key: "file",
    baseUrl: "http://kimi.test",
  });
  expect(openAiService(kimi)).toMatchObject({ key: "kimi", baseUrl: "http://kimi.test" });
  expect(openAiService(kimi, { openai })).toMatchObject({ key: undefined, baseUrl: "http://own.test" });
});

test("reads the system proxy of macOS", () => {
  const settings =
    "<dictionary> {\n  HTTPEnable : 0\n  HTTPProxy : old\n  HTTPSEnable : 1\n  HTTPSPort : 7890\n  HTTPSProxy : 127.0.0.1\n}";
  expect(proxyVariables(settings)).toEqual({
    HTTPS_PROXY: "http://127.0.0.1:7890",
    NO_PROXY: "localhost,127.0.0.1,::1",
  });
  expect(proxyVariables("<dictionary> {\n}")).toEqual({});
});

test.each([
  ["darwin", {}, "http://system.test:7890"],
  ["darwin", { https_proxy: "http://own.test" }, "http://own.test"],
  ["linux", {}, ""],
])("on %s with %j, Codex gets the proxy %j", async (platform, own, proxy) => {
  const scutil = withProgram("scutil", "printf 'HTTPSEnable : 1\\nHTTPSProxy : system.test\\nHTTPSPort : 7890\\n'");
  const { CODEX_BIN } = withProgram("codex", 'printf %s "$HTTPS_PROXY$https_proxy" > proxy');
  const spy = vi.spyOn(process, "platform", "get").mockReturnValue(platform);
  onTestFinished(() => spy.mockRestore());
  const { cwd } = await session({ agent: "codex", env: { ...scutil, CODEX_BIN, ...own } });
  expect(readFileSync(join(cwd, "proxy"), "utf8")).toBe(proxy);
});
