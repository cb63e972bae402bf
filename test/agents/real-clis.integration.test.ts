import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { liveProcesses } from "../../src/system/process-table.js";
import { NOW, newFolder, newImage, realSession } from "./sessions.mjs";

const AT_ONCE = { "retry-after": "0" };
const FEW_RETRIES = { CLAUDE_CODE_MAX_RETRIES: "1" };

describe.each(["copilot", "codex", "claude"])("the real %s", (cli) => {
  test("works, and reports its tools, reply and spend", async () => {
    const script = [{ shell: "echo hi > hello.txt" }, { shell: "echo 429 rate limit; exit 3" }, "Wrote it."];
    const result = await realSession(cli, script, {
      prompt: "Write 你好",
      remaining: { credits: 5, costUsd: 5 },
      effort: "low",
    });
    expect(result).toMatchObject({ ending: { kind: "finished" }, reply: "Wrote it." });
    expect(result.spend).toEqual({
      tokens: 360,
      credits: cli === "copilot" ? 3 : null,
      costUsd: cli === "claude" ? expect.any(Number) : null,
    });
    expect(readFileSync(join(result.cwd, "hello.txt"), "utf8")).toBe("hi\n");
    const [{ prompt, body }] = result.requests;
    expect(prompt).toContain("Write 你好");
    expect(body.reasoning_effort ?? (body.reasoning ?? body.output_config).effort).toBe("low");
    expect(result.activities).toContainEqual(
      expect.objectContaining({ type: "tool", detail: expect.stringContaining("hello.txt") }),
    );
    expect(result.activities).toContainEqual(expect.objectContaining({ type: "tool-error", denied: false }));
    expect(readFileSync(result.logFile, "utf8")).toContain("Wrote it.");
  });

  test("cannot write as a judge, and gets the image and the model", async () => {
    const model = cli === "claude" ? "claude-sonnet-4-6" : "gpt-5.5";
    const script = [{ shell: "echo hi > hello.txt" }, '{"score": 8}'];
    const result = await realSession(cli, script, { role: "judge", images: [newImage()], agent: `${cli}:${model}` });
    expect(result).toMatchObject({ ending: { kind: "finished" }, reply: '{"score": 8}' });
    expect(existsSync(join(result.cwd, "hello.txt"))).toBe(false);
    expect(result.requests[0].model).toBe(model);
    expect(JSON.stringify(result.requests[0].body)).toContain("image/png");
  });

  test.each([
    [429, "limit", "Slow down"],
    [402, "quota", "Payment is due"],
    [401, "auth", "Who are you?"],
    [404, "model-unavailable", "The model does not exist"],
    [500, "transient", "Something broke"],
  ])("takes a %i as %s", async (status, kind, message) => {
    const { ending } = await realSession(cli, [{ status, message, headers: AT_ONCE }], { env: FEW_RETRIES });
    expect(ending).toMatchObject({ kind: "failed", failure: { class: kind } });
    if (kind === "auth") expect(ending.failure.fix).toMatch(new RegExp(`${cli} (auth )?login`));
  });

  test("leaves nothing running when it is stopped in mid-command", async () => {
    const [cwd, stop] = [newFolder(), new AbortController()];
    const SESSION_NAME = crypto.randomUUID();
    const running = () => liveProcesses().filter(({ environment }) => environment.includes(SESSION_NAME));
    const script = [{ shell: "nohup sleep 300 >/dev/null 2>&1 & touch started; sleep 300" }];
    const result = realSession(cli, script, { cwd, signal: stop.signal, env: { SESSION_NAME } });
    await vi.waitFor(() => readFileSync(join(cwd, "started")), 60_000);
    expect(running().length).toBeGreaterThan(2);
    stop.abort();
    const { ending, spend } = await result;
    expect(ending).toEqual({ kind: "stopped" });
    expect(running()).toEqual([]);
    expect(spend.tokens).toBe(cli === "codex" ? null : 120);
  });
});

test.each([
  ["codex", "3600", undefined],
  ["copilot", "120", undefined],
  ["claude", "50", expect.toSatisfy((time) => Date.parse(time) >= NOW + 50_000)],
])("%s is not left to sleep on a Retry-After of %s", async (cli, seconds, resetAt) => {
  const { ending, requests } = await realSession(cli, [{ status: 429, headers: { "retry-after": seconds } }]);
  expect([ending.failure.class, ending.failure.resetAt, requests.length]).toEqual(["limit", resetAt, 1]);
});

test("copilot carries on after a limit that lifts at once", async () => {
  const result = await realSession("copilot", [{ status: 429, headers: AT_ONCE }, "Done."]);
  expect(result).toMatchObject({ ending: { kind: "finished" }, reply: "Done.", model: "claude-sonnet-4.6" });
});

test.each(["copilot", "claude"])("%s works with an API key too, and then has no credits", async (cli) => {
  const result = await realSession(cli, ["Done."], { ownKey: true });
  expect(result).toMatchObject({ ending: { kind: "finished" }, reply: "Done.", spend: { credits: null, tokens: 120 } });
});

test("copilot is ended within one call of a cap below its own lowest", async () => {
  // No real model answers at once. Copilot saves its transcript while it waits for one.
  const script = ({ turn }) => (turn < 3 ? { shell: "true" } : { hang: true });
  const options = { account: { credits: 2 }, remaining: { credits: 5 } };
  const { ending, spend, requests } = await realSession("copilot", script, options);
  expect([ending.failure?.class, spend.credits]).toEqual(["budget", 6]);
  expect(requests.length).toBeLessThanOrEqual(4);
});

test("copilot's answer is kept though its last call passes the cap", async () => {
  const options = { role: "judge", account: { credits: 6 }, remaining: { credits: 5 } };
  const result = await realSession("copilot", ["Fine."], options);
  expect(result).toMatchObject({ ending: { kind: "finished" }, reply: "Fine.", spend: { credits: 6 } });
});

test("claude is waited for while its background work runs, past its own limit for that", async () => {
  const slow = { tool: "Bash", args: { command: "sleep 5; touch first", run_in_background: true } };
  const env = { CLAUDE_CODE_PRINT_BG_WAIT_CEILING_MS: "1" };
  const result = await realSession("claude", [slow, "Started.", { shell: "cp first second" }, "Done."], { env });
  expect(result).toMatchObject({ ending: { kind: "finished" }, reply: "Done." });
  expect(existsSync(join(result.cwd, "second"))).toBe(true);
});

test.each([
  ["copilot", ["--model", "gpt-5.5"], "gpt-5.5"],
  ["codex", ["--model=gpt-5.4"], "gpt-5.4"],
  ["claude", ["--model", "claude-sonnet-4-6"], "claude-sonnet-4-6"],
])("%s takes the arguments %j", async (cli, agentArgs, model) => {
  expect((await realSession(cli, ["Done."], { agentArgs })).requests[0].model).toBe(model);
});

test("copilot is not waited for while a server that it started runs on", async () => {
  const server = { tool: "bash", args: { command: "sleep 300", description: "Serve", mode: "async" } };
  const result = await realSession("copilot", [server, "Done."], { timeoutMs: 60_000 });
  expect(result).toMatchObject({ ending: { kind: "finished" }, reply: "Done.", spend: { tokens: 240 } });
});

test("claude stops at what is left of the budget", async () => {
  const { ending } = await realSession("claude", [{ shell: "true" }], { remaining: { costUsd: 0.001 } });
  expect(ending.failure.class).toBe("budget");
});

test("claude reports a command that its settings deny", async () => {
  const CLAUDE_CONFIG_DIR = newFolder();
  writeFileSync(join(CLAUDE_CONFIG_DIR, "settings.json"), '{"permissions": {"deny": ["Bash(touch *)"]}}');
  const { activities } = await realSession("claude", [{ shell: "touch x" }, "No."], { env: { CLAUDE_CONFIG_DIR } });
  expect(activities).toContainEqual(expect.objectContaining({ type: "tool-error", name: "Bash", denied: true }));
});

describe("the real copilot over ACP", () => {
  const agent = "acp:copilot --acp";
  const script = [{ shell: "echo hi > hello.txt" }, "Wrote it."];

  test("works", async () => {
    const result = await realSession("copilot", script, { agent });
    expect(result).toMatchObject({ ending: { kind: "finished" }, reply: "Wrote it." });
    expect(existsSync(join(result.cwd, "hello.txt"))).toBe(true);
  });

  test("is refused a write as a judge", async () => {
    const result = await realSession("copilot", script, { agent, role: "judge" });
    expect(result.activities).toContainEqual(expect.objectContaining({ denied: true }));
    expect(result.ending).toEqual({ kind: "finished" });
    expect(existsSync(join(result.cwd, "hello.txt"))).toBe(false);
  });

  test("fails when an error comes as the whole reply", async () => {
    const { ending } = await realSession(
      "copilot",
      [{ status: 402, code: "quota_exceeded", message: "You have no quota" }],
      { agent },
    );
    expect(ending).toMatchObject({ kind: "failed", failure: { class: "quota" } });
  });
});
