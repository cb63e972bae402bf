import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { startScriptedModel } from "../support/scripted-model.mjs";
import { newFolder, newImage, session, withProgram } from "./sessions.mjs";

const failed = (kind, rest = {}) => ({ kind: "failed", failure: { class: kind, ...rest } });

describe("cmd:", () => {
  test.each([
    ["echo '429 rate limit'; echo 'Not logged in' >&2", { kind: "finished" }],
    [
      "echo '429 rate limit'; exit 1",
      failed("unknown", { message: "The agent exited with code 1 and gave no reason." }),
    ],
    ["echo 'Rate limit: try again in 2 hours' >&2; exit 1", failed("limit", { resetAt: "2026-04-18T12:00:00.000Z" })],
    ["echo 'Rate limit' >&2; seq 100 >&2; exit 1", failed("unknown")],
    ["echo 'Please run /login' >&2; exit 1", failed("auth", { fix: "Sign in with `claude auth login`." })],
    ["echo 'Not logged in' >&2; exit 1 # codex", failed("auth", { fix: "Sign in with `codex login`." })],
    ["./no-such-agent", failed("missing")],
    ["exit 127", failed("unknown")],
    ["kill -9 $$", failed("unknown")],
  ])("%s", async (command, ending) => {
    expect((await session({ agent: `cmd:${command}` })).ending).toMatchObject(ending);
  });

  test.each([
    ["timed-out", { timeoutMs: 50 }],
    ["idle", { idleMs: 50 }],
    ["stopped", { signal: AbortSignal.abort() }],
  ])("ends as %s", async (kind, options) => {
    expect((await session({ agent: "cmd:sleep 300", ...options })).ending).toEqual({ kind });
  });

  test("ends when the run's time is used up, at no cost to the task", async () => {
    const { ending } = await session({ agent: "cmd:sleep 300", remaining: { timeMs: 50 } });
    expect(ending).toMatchObject(failed("budget"));
  });

  test("does not time out over the hours that the machine slept", async () => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
    onTestFinished(() => void vi.useRealTimers());
    const cwd = newFolder();
    const result = session({ agent: "cmd:until test -e awake; do sleep 0.02; done", cwd });
    // On waking, the clock has jumped and every timer is overdue.
    const asleep = performance.now();
    vi.spyOn(performance, "now").mockReturnValue(asleep + 8 * 3_600_000);
    vi.advanceTimersByTime(100_001);
    vi.useRealTimers();
    writeFileSync(join(cwd, "awake"), "");
    expect((await result).ending).toEqual({ kind: "finished" });
  });

  test("starts clean of the session that started LongRun, and keeps the user's settings", async () => {
    const ofHost = { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: "a", CLAUDE_CODE_CHILD_SESSION: "1", COPILOT_CLI: "1" };
    const env = { PATH: "/usr/bin:/bin", ...ofHost, CLAUDE_CODE_USE_BEDROCK: "1", COPILOT_MODEL: "auto" };
    const { reply } = await session({ agent: "cmd:env | grep -E '^(CLAUDE|COPILOT)' | sort", env });
    expect(reply).toBe("CLAUDE_CODE_USE_BEDROCK=1\nCOPILOT_MODEL=auto\n");
  });

  test("a 5 MB plan comes back whole, while the log is capped", async () => {
    const prompt = `start${"计".repeat(1_750_000)}end`;
    const { reply, logFile, spend } = await session({ agent: "cmd:cat", role: "planner", prompt });
    expect(reply === prompt).toBe(true);
    expect(spend).toEqual({ credits: null, costUsd: null, tokens: null });
    expect(statSync(logFile).size).toBeLessThan(4_200_000);
  });

  test("no secret comes back or is logged", async () => {
    const result = await session({
      agent: "cmd:echo $MY_TOKEN; echo $MY_TOKEN >&2; exit 1",
      env: { MY_TOKEN: "hunter2hunter2" },
    });
    expect([result.reply, result.ending.failure.message]).toEqual(["${MY_TOKEN}\n", "${MY_TOKEN}"]);
    expect(readFileSync(result.logFile, "utf8")).toBe("${MY_TOKEN}\n${MY_TOKEN}\n");
  });
});

test.each(["copilot", "acp:./no-such-agent"])("%s is missing", async (agent) => {
  expect((await session({ agent, env: {} })).ending).toMatchObject(failed("missing", { fix: expect.any(String) }));
});

describe("openai:", () => {
  async function ask(step, options = {}) {
    const model = await startScriptedModel(typeof step === "function" ? step : [step]);
    const providers = { openai: { baseUrl: `${model.url}/v1`, keyVariable: "OWN" } };
    const result = await session({
      agent: "openai:kimi",
      role: "assistant",
      env: { OWN: "own-secret" },
      providers,
      ...options,
    });
    await model.close();
    return { ...result, requests: model.requests };
  }

  test("sends text and images, and reports the reply and its tokens", async () => {
    const { requests, ...result } = await ask("A dot.", { images: [newImage()] });
    expect(result).toMatchObject({
      ending: { kind: "finished" },
      reply: "A dot.",
      model: "kimi",
      spend: { tokens: 120 },
    });
    expect(requests).toMatchObject([{ prompt: "Do the task.", headers: { authorization: "Bearer own-secret" } }]);
    expect(requests[0].body.messages[0].content[1].image_url.url).toMatch(/^data:image\/png;base64,iVBOR/);
  });

  test.each([
    [{ status: 429, headers: { "retry-after": "3600" } }, failed("limit", { resetAt: "2026-04-18T11:00:00.000Z" })],
    [{ status: 429, headers: { "retry-after-ms": "90000" } }, failed("limit", { resetAt: "2026-04-18T10:01:30.000Z" })],
    [{ status: 429, code: "insufficient_quota" }, failed("quota")],
    [{ status: 401, message: "Bad own-secret" }, failed("auth", { message: "401 Bad ${OWN}" })],
    [{ status: 404 }, failed("model-unavailable")],
    [{ cut: true }, failed("transient")],
  ])("%j", async (step, ending) => expect((await ask(step)).ending).toMatchObject(ending));

  test("takes the service and the model from ~/.dsh/vision.env", async () => {
    const [model, HOME] = [await startScriptedModel(["Seen."]), newFolder()];
    mkdirSync(join(HOME, ".dsh"));
    const settings = `VISION_API_KEY=file-key\nVISION_BASE_URL=${model.url}/v1\nVISION_MODEL=kimi-file\n`;
    writeFileSync(join(HOME, ".dsh/vision.env"), settings);
    for (const env of [{ HOME }, { HOME, ORCHESTRATE_KIMI_MODEL: "kimi-own", ORCHESTRATE_KIMI_API_KEY: "own-key" }]) {
      await session({ agent: "openai", role: "assistant", env });
    }
    await model.close();
    expect(model.requests.map((request) => [request.model, request.headers.authorization])).toEqual([
      ["kimi-file", "Bearer file-key"],
      ["kimi-own", "Bearer own-key"],
    ]);
  });

  test("gives up on a service that never answers", async () => {
    expect((await ask({ hang: true }, { idleMs: 100 })).ending).toEqual({ kind: "idle" });
  });

  test("waits longer than Node's own limit for an answer", async () => {
    // The same kind of dispatcher as Node's, with its five minutes cut to the shortest time.
    const key = Symbol.for("undici.globalDispatcher.1");
    await fetch("data:,");
    const nodes = globalThis[key];
    globalThis[key] = new nodes.constructor({ headersTimeout: 1 });
    onTestFinished(() => void (globalThis[key] = nodes));
    const silent = await startScriptedModel([{ hang: true }]);
    onTestFinished(silent.close);
    const giveUp = () =>
      fetch(`${silent.url}/completions`, { method: "POST", body: "{}" }).catch(({ cause }) => cause.code);
    const result = await ask(async () => `${await giveUp()} ${await giveUp()}`);
    expect(result).toMatchObject({
      ending: { kind: "finished" },
      reply: "UND_ERR_HEADERS_TIMEOUT UND_ERR_HEADERS_TIMEOUT",
    });
  });

  test("fails on an image that is gone", async () => {
    const { ending } = await ask("Unused.", { images: ["gone.png"] });
    expect(ending).toMatchObject(failed("unknown", { message: expect.stringContaining("gone.png") }));
  });
});

describe("dsh", () => {
  const env = withProgram("dsh", 'echo "$DSH_PERMISSION_MODE $*"');

  test("is not asked about an image, which it could not see", async () => {
    const { ending } = await session({ agent: "dsh", env, role: "assistant", images: [newImage()] });
    expect(ending).toMatchObject(failed("unknown", { message: expect.stringContaining("cannot see images") }));
  });

  test("gets the prompt as an argument, and the read-only mode as a judge", async () => {
    expect((await session({ agent: "dsh", env, role: "judge" })).reply).toBe(
      "read-only --profile headless Do the task.\n",
    );
  });

  test.each([
    ["AUTH", "auth"],
    ["HTTP_402", "quota"],
    ["HTTP_404", "model-unavailable"],
    ["RATE_LIMIT", "limit"],
    ["SERVER", "transient"],
    ["INVALID_REQUEST", "unknown"],
  ])("takes its code %s as %s", async (code, kind) => {
    const failing = withProgram("dsh", `echo "dsh: ${code}: No." >&2; exit 1`);
    expect((await session({ agent: "dsh", env: failing })).ending).toMatchObject(failed(kind));
  });

  test("gets a prompt that is too long for an argument in a file", async () => {
    const reading = withProgram("dsh", 'for word in $3; do [ -f "${word%.}" ] && wc -c < "${word%.}"; done; true');
    expect((await session({ agent: "dsh", env: reading, prompt: "x".repeat(200_000) })).reply.trim()).toBe("200000");
  });
});
