import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";
import { onTestFinished } from "vitest";
import { LONGRUN, until } from "../support/project.mjs";

/** A host at the other end of a real `longrun mcp`. Whatever is not JSON on its standard output fails the test. */
export async function connect(project, { args = [], cwd = project.root, env = {}, roots, opens = true }: any = {}) {
  const child = spawn(process.execPath, [LONGRUN, "mcp", ...args], { cwd, env: { ...project.env, ...env } });
  const exited = once(child, "exit");
  onTestFinished(() => void child.kill("SIGKILL"));
  const heard: any[] = [];
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  createInterface(child.stdout).on("line", (line) => {
    const message = JSON.parse(line);
    if (message.method !== "roots/list") heard.push(message);
    else send({ id: message.id, result: { roots: roots.map((root) => ({ uri: pathToFileURL(root).href })) } });
  });
  let ids = 0;
  const request = (method, params = {}, id: number | string = ++ids) => {
    send({ id, method, params });
    return until(() => heard.find((message) => message.id === id));
  };
  const call = async (name, given = {}, _meta?) => {
    const { result } = await request("tools/call", { name, arguments: given, _meta });
    return { isError: result.isError ?? false, text: result.content.map(({ text }) => text).join("\n") };
  };
  const expecting = (isError) => async (name, given?) => {
    const reply = await call(name, given);
    if (reply.isError !== isError) throw new Error(`${name} ${isError ? "went through" : "failed"}: ${reply.text}`);
    return reply.text;
  };
  const clientInfo = { name: "test", version: "1" };
  if (opens) {
    await request("initialize", {
      protocolVersion: "2025-06-18",
      capabilities: roots ? { roots: {} } : {},
      clientInfo,
    });
    send({ method: "notifications/initialized" });
  }
  return { child, exited, heard, send, request, call, ok: expecting(false), refused: expecting(true) };
}
