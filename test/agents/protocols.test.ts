import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { newFolder, session } from "./sessions.mjs";

/** Announces a tool call of the given kind, asks leave for it by its id alone, and replies with the answer. */
const ACP_AGENT = `
const send = (message) => console.log(JSON.stringify({ jsonrpc: "2.0", ...message }));
const tell = (update) => send({ method: "session/update", params: { sessionId: "s", update } });
let turn;
require("node:readline").createInterface(process.stdin).on("line", (line) => {
  const { id, method, result } = JSON.parse(line);
  if (method === "initialize") return send({ id, result: { protocolVersion: 1 } });
  if (method === "session/new") return send({ id, result: { sessionId: "s" } });
  if (method === "session/prompt") {
    turn = id;
    tell({ sessionUpdate: "tool_call", toolCallId: "t", title: "a.txt", kind: process.argv[2] });
    const options = ["allow_once", "reject_once"].map((kind) => ({ optionId: kind, name: kind, kind }));
    const params = { sessionId: "s", toolCall: { toolCallId: "t" }, options };
    return send({ id: "leave", method: "session/request_permission", params });
  }
  for (const amount of [0.1, 0.25]) tell({ sessionUpdate: "usage_update", used: 1, size: 9, cost: { amount, currency: "USD" } });
  tell({ sessionUpdate: "agent_message_chunk", content: { type: "text", text: result.outcome.optionId } });
  send({ id: turn, result: { stopReason: "end_turn" } });
});`;

test.each([
  ["read", "allow_once"],
  ["edit", "reject_once"],
])("over ACP a judge's %s is known by its id, and the cost is the last total", async (kind, reply) => {
  const script = join(newFolder(), "agent.cjs");
  writeFileSync(script, ACP_AGENT);
  const result = await session({ agent: `acp:'${process.execPath}' '${script}' ${kind}`, role: "judge" });
  expect(result).toMatchObject({ ending: { kind: "finished" }, reply, spend: { costUsd: 0.25 } });
});

async function answerEndingIn(finish_reason) {
  const chunk = JSON.stringify({ choices: [{ index: 0, delta: { content: "The cause is" }, finish_reason }] });
  const server = createServer((_, response) => response.end(`data: ${chunk}\n\ndata: [DONE]\n\n`));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const env = { OPENAI_API_KEY: "scripted-key", OPENAI_BASE_URL: `http://127.0.0.1:${(server.address() as any).port}` };
  return session({ agent: "openai:any", role: "assistant", env });
}

test.each(["length", "content_filter"])("an answer that ends with %s is no whole answer", async (reason) => {
  const { ending } = await answerEndingIn(reason);
  expect(ending).toMatchObject({ kind: "failed", failure: { message: expect.stringContaining(reason) } });
});

test("OPENAI_LOG puts nothing on standard output", async () => {
  vi.stubEnv("OPENAI_LOG", "info");
  const info = vi.spyOn(console, "info");
  onTestFinished(() => void vi.unstubAllEnvs());
  expect((await answerEndingIn("stop")).ending).toEqual({ kind: "finished" });
  expect(info).not.toHaveBeenCalled();
});
