import { describe, expect, test } from "vitest";
import { chainAmong, modelChain } from "../../src/agents/models.js";
import { probeAgent } from "../../src/agents/probe.js";
import { whoPays } from "../../src/agents/spec.js";
import { newFolder, withProgram } from "./sessions.mjs";

const LISTED =
  "gpt-9-mini gpt-8.2-codex gpt-8.2 gpt-4o gpt-oss-120b claude-opus-7.9 claude-opus-7.10 claude-sonnet-7 gemini-5-pro";

describe("the models to try", () => {
  test.each([
    [{}, "claude-opus-7.10 claude-sonnet-7 gpt-8.2 gemini-5-pro auto"],
    [{ order: ["gemini", "grok"], asked: "gpt" }, "gpt-8.2 gemini-5-pro"],
    [{ order: [], asked: "claude-opus-7.9" }, "claude-opus-7.9"],
    [{ order: ["gpt"], asked: "claude-opus-1" }, "claude-opus-1 gpt-8.2"],
    [{ listed: "auto" }, "auto"],
    [{ listed: "auto", asked: "sonnet" }, "auto"],
  ])("for Copilot, %j gives %j", ({ listed = LISTED, order = ["opus", "sonnet", "gpt", "gemini"], asked }, models) => {
    expect(chainAmong(listed.split(" "), order, asked).join(" ")).toBe(models);
  });

  test.each([
    [{ agent: "copilot", env: withProgram("copilot", "exit 1") }, ""],
    [{ agent: "copilot", env: { COPILOT_PROVIDER_BASE_URL: "http://127.0.0.1" } }, ""],
    [{ agent: "codex", family: "sonnet" }, ""],
    [{ agent: "claude" }, ""],
    [{ agent: "claude", family: "Sonnet" }, "sonnet"],
    [{ agent: "claude", family: "claude-opus-4.5" }, "claude-opus-4-5"],
  ])("with no list (%#)", async (query, models) => {
    expect((await modelChain({ env: {}, home: newFolder(), order: ["gpt"], now: 0, ...query })).join(" ")).toBe(models);
  });
});

test.each([
  ["copilot", withProgram("copilot", '[ "$2" = --no-auto-update ] && echo 1.0.79'), "unknown", "needs 1.0.80 or later"],
  ["codex", { ...withProgram("codex", '[ "$1" = --version ]'), HOME: newFolder() }, false, "codex login"],
  ["codex", withProgram("codex", "exit 7"), "unknown", "exited with code 7"],
  ["dsh", { PATH: newFolder() }, "unknown", "dsh@0.1.0-rc.8` (it needs Node 22.19"],
  ["claude", { PATH: newFolder() }, "unknown", "npm install -g @anthropic-ai/claude-code"],
])("a probe gives the fix for %s (%#)", async (kind, env, loggedIn, fix) => {
  expect(await probeAgent(kind, env)).toMatchObject({ loggedIn, fix: { message: expect.stringContaining(fix) } });
});

test.each([
  ["claude", {}, "the account that it is signed in to"],
  ["claude", { ANTHROPIC_API_KEY: "", CLAUDE_CODE_USE_BEDROCK: "0" }, "the account that it is signed in to"],
  ["claude:opus", { ANTHROPIC_API_KEY: "a", CLAUDE_CODE_OAUTH_TOKEN: "b" }, "ANTHROPIC_API_KEY, not a subscription"],
  ["copilot", { GITHUB_TOKEN: "a" }, "the subscription of the token in GITHUB_TOKEN"],
  ["copilot", { GH_TOKEN: "a", COPILOT_PROVIDER_BASE_URL: "b" }, "COPILOT_PROVIDER_BASE_URL, not a subscription"],
  ["codex", { CODEX_API_KEY: "a" }, "CODEX_API_KEY, not a subscription"],
])("%s with %j bills %s", (agent, env, account) => expect(whoPays(agent, env).message).toContain(account));
