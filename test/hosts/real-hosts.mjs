import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { startScriptedModel } from "../support/scripted-model.mjs";
import { testProject } from "../support/test-project.js";

const ARGS = {
  copilot: ["--yolo", "--no-ask-user", "--no-auto-update"],
  claude: ["-p", "--allowedTools=Bash,Skill,mcp__longrun,mcp__plugin_longrun_longrun"],
  // Codex waits only for a required server, and a script, unlike a model, calls a tool before it is offered.
  codex: ["exec", "--dangerously-bypass-approvals-and-sandbox", "-c", "mcp_servers.longrun.required=true"],
};

/** A project with a real host, whose model follows the script. `others` are more agents, each with its script. */
export async function realHost(host, script, files = {}, others = {}, { ownKey = false } = {}) {
  const models = {};
  for (const [name, steps] of Object.entries({ ...others, [host]: script })) {
    models[name] = await startScriptedModel(steps);
    onTestFinished(models[name].close);
  }
  const project = testProject(files, {
    agents: Object.fromEntries(Object.entries(models).map(([name, { url }]) => [name, { url, ownKey }])),
  });
  const start = (args, env) =>
    spawn(project.env[`${host.toUpperCase()}_BIN`], args, { cwd: project.root, env: { ...project.env, ...env } });
  const command = async (args, { input, env } = {}) => {
    const child = start(args, env);
    let output = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
    child.stdin.end(input);
    const [code] = await once(child, "close");
    if (code !== 0) throw new Error(`${host} exited with ${code}: ${output}`);
    return output;
  };
  const { requests } = models[host];
  return {
    project,
    requests,
    command,
    /** All that the model had been told by one of its requests. */
    heard: (index) => JSON.stringify(requests.at(index).body),
    session: (input, args = [], env = {}) => command([...ARGS[host], ...args], { input, env }),
    /** `longrun install`, and for Codex what the user then does under /hooks. */
    install: async () => {
      const { code, stderr } = await project.longrun("install", host);
      if (code !== 0) throw new Error(stderr);
      if (host === "codex") await trustHooks(start(["app-server"]), project);
    },
  };
}

/** The scripted model's call of one of LongRun's MCP tools. */
export function mcpCall(host, tool, args = {}, server = "longrun") {
  if (host === "codex") return { tool, namespace: `mcp__${server}`, args };
  return { tool: host === "claude" ? `mcp__${server}__${tool}` : `${server}-${tool}`, args };
}

async function trustHooks(server, { root, env }) {
  const send = (message) => server.stdin.write(`${JSON.stringify(message)}\n`);
  send({ id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "1" } } });
  send({ method: "initialized" });
  send({ id: 2, method: "hooks/list", params: { cwds: [root] } });
  for await (const line of createInterface({ input: server.stdout })) {
    const { id, result } = JSON.parse(line);
    if (id !== 2) continue;
    for (const { key, currentHash } of result.data[0].hooks)
      appendFileSync(
        join(env.HOME, ".codex/config.toml"),
        `\n[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"\n`,
      );
    server.stdin.end();
  }
}
