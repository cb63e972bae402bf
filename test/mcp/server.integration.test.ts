import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { isAlive, testProject, until } from "../support/test-project.js";
import { connect } from "./client.js";

const TOOLS = `begin status context task_add task_done task_block note checkpoint drift finalize
  plan score review summarize second_opinion ask`.split(/\s+/);

/** Red at once while a.txt is missing. Then it logs its process id, and waits for the file `go`. */
const GATED = 'test -s a.txt && { echo $$ >> "$OUTSIDE/checks"; until test -e "$OUTSIDE/go"; do sleep 0.05; done; }';

async function atSlowCheck(args, opens = true) {
  const project = testProject({ "tasks.json": { tasks: [{ id: "a", title: "Create a.txt", checks: [GATED] }] } });
  await project.longrun("init", "--tasks", "tasks.json");
  project.write({ "a.txt": "a" });
  const checks = () => readFileSync(join(project.outside, "checks"), "utf8").match(/\d+/g)!.map(Number);
  const letGo = () => writeFileSync(join(project.outside, "go"), "");
  return { project, checks, letGo, host: await connect(project, { args, opens }) };
}

test("the tool list is whole, and within 8 KB", async () => {
  const { result } = await (await connect(testProject())).request("tools/list");
  expect(result.tools.map(({ name }) => name)).toEqual(TOOLS);
  expect(Buffer.byteLength(JSON.stringify(result))).toBeLessThanOrEqual(8_000);
});

test("bad arguments and malformed lines get a clear error, and the server lives on", async () => {
  const project = testProject();
  const { child, heard, request, ok, refused } = await connect(project);

  child.stdin.write('\r\n{"jsonrpc": "2.0", "id": \n[1]\n{"id": "lost"}\n');
  child.stdin.write(Buffer.from([0xff, 0xfe, 10]));
  await request("ping");
  expect(heard.filter(({ error }) => error).map(({ id, error }) => [id, error.code])).toEqual([
    [null, -32700],
    [null, -32600],
    ["lost", -32600],
    [null, -32700],
  ]);

  expect((await request("tools/call", { name: "task_finish" })).error.message).toContain("task_finish");
  expect(await refused("begin", {})).toContain("goal");
  expect(await refused("begin", { goal: " " })).toContain("empty");
  expect(await refused("begin", { goal: "x".repeat(11_000_000) })).toContain("4 MB");
  expect(await refused("begin", { goal: "A blog", judge: "gpt" })).toContain("gpt");
  expect(await refused("begin", { goal: "A blog", tasks: "lost.md" })).toContain("does not exist");
  expect(await refused("task_add", { title: "A", checks: "true" })).toContain("checks");
  expect(await refused("task_done", { id: "a" })).toMatch(/task.*"id"/s);
  expect(project.has(".longrun")).toBe(false);

  await ok("begin", { goal: "博客 $(touch pwned) \u2028 \x1b[2J" });
  expect(await refused("task_done", { task: "a" })).toContain('No task is called "a"');
  expect(await refused("status", { run: "other" })).toContain('No run is called "other"');
  expect(await ok("context")).toContain("博客 $(touch pwned)");
  expect((await project.longrun("mcp", "--wait", "soon")).code).toBe(2);
});

test("a long check reports progress, and is asked for again without starting over", async () => {
  const { project, checks, letGo, host } = await atSlowCheck(["--wait", "200ms"]);

  const first = await host.call("task_done", { task: "a" }, { progressToken: "p" });
  await until(checks);
  const second = await host.call("task_done", { task: "a", summary: "Other words" });

  for (const { text } of [first, second]) expect(text).toMatch(/still running.*Call task_done again/);
  expect(host.heard.find(({ method }) => method === "notifications/progress").params.progressToken).toBe("p");
  expect(await host.ok("status")).toContain("Create a.txt");
  letGo();
  await until(async () => (await host.ok("task_done", { task: "a" })).startsWith("Accepted a"));
  expect(checks()).toHaveLength(1);
  expect(project.state().tasks[0]).toMatchObject({ evidence: "verified", retries: 0 });
});

test("a host of the 2026 protocol needs no handshake, and hears of progress too", async () => {
  const { letGo, host } = await atSlowCheck(["--wait", "200ms"], false);
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": { roots: {} },
  };

  const { result } = await host.request("server/discover", { _meta });
  expect(result.supportedVersions).toContain("2026-07-28");
  expect(result.instructions).toContain("Call begin");
  expect((await host.request("tools/list", { _meta })).result.tools).toHaveLength(TOOLS.length);
  const done = async () => (await host.call("task_done", { task: "a" }, { ..._meta, progressToken: 0 })).text;
  expect(await done()).toContain("still running");
  expect(host.heard.find(({ method }) => method === "notifications/progress").params.progressToken).toBe(0);
  letGo();
  await until(async () => (await done()).startsWith("Accepted a"));
});

test.each(["2024-11-05", "2025-11-25"])("a host may open with version %s", async (protocolVersion) => {
  const { request } = await connect(testProject(), { opens: false });
  const clientInfo = { name: "test", version: "1" };
  const { result } = await request("initialize", { protocolVersion, capabilities: {}, clientInfo });
  expect(result.protocolVersion).toBe(protocolVersion);
});

test("a call that the host cancels goes on", async () => {
  const { checks, letGo, host } = await atSlowCheck([]);
  host.send({ id: "slow", method: "tools/call", params: { name: "task_done", arguments: { task: "a" } } });
  await until(checks);

  host.send({ method: "notifications/cancelled", params: { requestId: "slow" } });
  const again = host.ok("task_done", { task: "a" });
  await host.request("ping");
  letGo();

  expect(await again).toMatch(/^Accepted a/);
  expect(checks()).toHaveLength(1);
});

test("a result that was never fetched does not answer for a later run", async () => {
  const { project, letGo, host } = await atSlowCheck(["--wait", "1ms"]);
  await host.call("task_done", { task: "a" });
  letGo();
  await until(async () => (await project.longrun("finalize")).code === 0);
  await project.longrun("init", "Another");

  const answer = await until(async () => {
    const { text } = await host.call("task_done", { task: "a" });
    return !text.startsWith("No result yet") && text;
  });
  expect(answer).toMatch(/^No task is called "a"/);
});

test.each(["end of input", "SIGTERM", "SIGKILL"])(
  "%s in mid-check leaves no process, and loses nothing",
  async (how) => {
    const { project, checks, letGo, host } = await atSlowCheck(["--wait", "1ms"]);
    await host.call("task_done", { task: "a" });
    const [pid] = await until(checks);

    if (how === "end of input") host.child.stdin.end();
    else host.child.kill(how as NodeJS.Signals);
    await host.exited;

    await until(() => !isAlive(pid));
    expect(project.state().completedWorkstreams).toEqual([]);
    letGo();
    expect(await (await connect(project)).ok("task_done", { task: "a" })).toMatch(/^Accepted a/);
  },
);

test("a server that is started elsewhere finds the project, or asks for it", async () => {
  const project = testProject({ "src/a.txt": "a" }, { folder: "my 项目" });
  const cwd = join(project.env.HOME, ".copilot/installed-plugins/longrun");
  mkdirSync(cwd, { recursive: true });

  const lost = await connect(project, { cwd });
  expect(await lost.refused("begin", { goal: "A blog" })).toContain("Call again with `dir`");
  expect(await lost.refused("begin", { goal: "A blog", dir: "/no/such/folder" })).toContain("is not a folder");
  expect(await lost.ok("begin", { goal: "A blog", dir: join(project.root, "src") })).toContain(`in ${project.root}\n`);
  expect(await lost.ok("status")).toContain("a-blog");

  for (const told of [
    { roots: [project.root] },
    { env: { CLAUDE_PROJECT_DIR: project.root } },
    { args: ["--dir", project.root] },
  ])
    expect(await (await connect(project, { cwd, ...told })).ok("status")).toContain("a-blog");
});
