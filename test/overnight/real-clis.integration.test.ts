import { describe, expect, test } from "vitest";
import { fileTasks, testProject } from "../support/test-project.js";
import { eventsOf, scriptedModel } from "./helpers.js";

const WORK = [{ shell: "echo done > a.txt" }, "Done."];
const ERRORS = {
  429: "Slow down",
  402: "Payment is due",
  401: "Who are you?",
  404: "The model does not exist",
  500: "Something broke",
};

async function withCli(cli, script) {
  const model = await scriptedModel(script, { models: ["gpt-5.5"] });
  const project = testProject({ "tasks.json": fileTasks("a") }, { agents: { [cli]: model.url } });
  project.env.CLAUDE_CODE_MAX_RETRIES = "0";
  return project;
}

describe.each(["copilot", "codex", "claude"])("a run with the real %s", (cli) => {
  test("waits out a 429 and a 500, pauses on a 402, a 401 and a 404, and then completes", async () => {
    // Each session meets the next error.
    // Copilot has `auto` to fall back on.
    const statuses = [429, 500, 402, 401, 404, ...(cli === "copilot" ? [404] : [])];
    const project = await withCli(cli, () => {
      const status = statuses[project.state().usage.sessions - 1];
      return status ? { status, message: ERRORS[status], headers: { "retry-after": "0" } } : WORK;
    });
    const resume = () => project.longrun("resume", "--foreground", "--json");
    const first = await project.run("--tasks", "tasks.json", "--backoff", "2s", "--max-retries", "0", "--json");
    const pauses = [first, await resume(), await resume()];
    expect(pauses.map(({ code }) => code)).toEqual([4, 4, 4]);
    expect(pauses.map((pause) => pause.json().reason)).toMatchObject([
      { code: "quota", message: expect.stringContaining("longrun resume --agent SPEC") },
      { code: "auth", message: expect.stringMatching(new RegExp(`${cli} (auth )?login`)) },
      { code: "model-unavailable", message: expect.stringContaining("longrun resume --model ID") },
    ]);
    const [starts, ends] = ["session.started", "session.ended"].map((type) => eventsOf(project, type));
    expect(ends.slice(0, 2).map(({ ending }) => ending.failure.class)).toEqual(["limit", "transient"]);
    for (const n of [0, 1]) expect(Date.parse(starts[n + 1].at) - Date.parse(ends[n].at)).toBeGreaterThanOrEqual(2_000);

    const last = await resume();
    expect(last.code).toBe(0);
    expect(last.json()).toMatchObject({
      usage: { sessions: statuses.length + 1, tokens: 240, credits: cli === "copilot" ? 2 : null },
      tasks: [{ retries: 0, iterations: 1, evidence: "verified" }],
      modelControlMode: cli === "copilot" ? "launcher-enforced" : "session-inherited",
    });
  });
});

test("a chain of real agents falls through a 402 and a 404, within one token budget", async () => {
  const [copilot, codex, claude] = await Promise.all(
    [[{ status: 402, message: ERRORS[402] }], [{ status: 404, message: ERRORS[404] }], WORK].map((script) =>
      scriptedModel(script),
    ),
  );
  const agents = { copilot: copilot.url, codex: codex.url, claude: claude.url };
  const project = testProject({ "tasks.json": fileTasks("a", "b") }, { agents });
  const chain = ["copilot", "codex", "claude:claude-sonnet-4-6"].flatMap((agent) => ["--agent", agent]);
  const { code, stdout } = await project.run("--tasks", "tasks.json", ...chain, "--max-tokens", "200");
  expect(code).toBe(4);
  expect(stdout).toContain("(240 of 200). To go on, raise it: longrun resume --max-tokens MORE");
  expect(project.state()).toMatchObject({ completedWorkstreams: ["a"], selectedModel: "claude-sonnet-4-6" });
  expect(claude.requests[0].model).toBe("claude-sonnet-4-6");
  expect(eventsOf(project, "model.switched").map(({ why }) => why.split(":")[0])).toEqual(["copilot", "codex"]);
});

test("the real claude is stopped at --max-cost, and goes on with a higher one", async () => {
  const script = () => (project.state().usage.sessions === 1 ? { shell: "true" } : WORK);
  const project = await withCli("claude", script);
  expect((await project.run("--tasks", "tasks.json", "--max-cost", "0.001")).code).toBe(4);
  expect(project.state()).toMatchObject({ reason: { code: "budget" }, tasks: [{ retries: 0 }] });
  expect((await project.longrun("resume", "--foreground", "--max-cost", "1")).code).toBe(0);
});
