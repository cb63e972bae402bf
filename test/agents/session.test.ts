import { mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { startScriptedModel } from "../support/scripted-model.mjs";
import { NOW, newFolder, newImage, session, withProgram } from "./sessions.mjs";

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

describe("a CLI's stream", () => {
  const programs = Object.fromEntries(
    ["copilot", "codex", "claude"].map((cli) => [cli, withProgram(cli, 'cat events; eval "$THEN"')]),
  );
  function replay(agent, events, THEN = "", options = {}) {
    const cwd = newFolder();
    writeFileSync(join(cwd, "events"), events.map((event) => `${JSON.stringify(event)}\n`).join(""));
    return session({ agent, cwd, env: { ...programs[agent], THEN }, ...options });
  }
  const SUCCESS = {
    copilot: [
      { type: "assistant.message", data: { content: "Done." } },
      { type: "result", exitCode: 0 },
    ],
    codex: [{ type: "item.completed", item: { type: "agent_message", text: "Done." } }, { type: "turn.completed" }],
    claude: [{ type: "result", is_error: false, result: "Done." }],
  };

  test.concurrent.each(Object.keys(SUCCESS))("%s is ended when it stays, and its result kept", async (cli) => {
    expect(await replay(cli, SUCCESS[cli], "sleep 300")).toMatchObject({
      ending: { kind: "finished" },
      reply: "Done.",
    });
  });

  test.each(Object.keys(SUCCESS))("%s fails when it exits 0 without a result", async (cli) => {
    expect((await replay(cli, SUCCESS[cli].slice(0, -1))).ending).toMatchObject(failed("unknown"));
  });

  test("Copilot's result does not hide that something interrupted it", async () => {
    expect((await replay("copilot", [{ type: "abort" }, { type: "result", exitCode: 0 }])).ending.kind).toBe("failed");
  });

  test("Copilot is ended at a budget below its own lowest cap", async () => {
    const events = [{ type: "session.usage_checkpoint", data: { totalNanoAiu: 6e9 } }];
    const result = await replay("copilot", events, "sleep 300", { remaining: { credits: 5 } });
    expect(result).toMatchObject({ ending: failed("budget"), spend: { credits: 6 } });
  });

  test("Claude's typed reset time wins over its words", async () => {
    const { ending } = await replay("claude", [
      {
        type: "rate_limit_event",
        rate_limit_info: { status: "rejected", rateLimitType: "five_hour", resetsAt: NOW / 1000 + 60 },
      },
      { type: "result", subtype: "success", is_error: true, api_error_status: 429, result: "Limited · resets 3pm" },
    ]);
    expect(ending).toMatchObject(failed("account-limit", { resetAt: "2026-04-18T10:01:00.000Z" }));
  });

  test.each(["copilot", "acp:./no-such-agent"])("%s is missing", async (agent) => {
    expect((await session({ agent, env: {} })).ending).toMatchObject(failed("missing", { fix: expect.any(String) }));
  });
});

describe("openai:", () => {
  async function ask(step, options = {}) {
    const model = await startScriptedModel([step]);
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
