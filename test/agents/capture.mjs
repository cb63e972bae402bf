// Writes captures/*.jsonl afresh from the pinned CLIs: node test/agents/capture.mjs [NAME...]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { realAgentEnv } from "../support/real-agents.mjs";
import { startScriptedModel } from "../support/scripted-model.mjs";

const ARGS = {
  copilot: "--output-format json --no-ask-user --no-auto-update --autopilot --yolo",
  codex: "exec --json --skip-git-repo-check --dangerously-bypass-approvals-and-sandbox",
  claude: "-p --output-format stream-json --verbose --permission-mode=acceptEdits --allowedTools=Bash,Write",
};
const FIVE_HOURS = {
  "anthropic-ratelimit-unified-status": "rejected",
  "anthropic-ratelimit-unified-reset": "1900000000",
  "anthropic-ratelimit-unified-representative-claim": "five_hour",
};
const limit = (code) => [{ status: 429, code, headers: { "retry-after": "200000" } }];

/** By name, which starts with the CLI: the model's script, and what else the case needs. */
const CASES = {
  "copilot-done": { script: ["Done."] },
  "copilot-interrupted": { script: [{ shell: "sleep 300" }], stopAt: "tool.execution_start" },
  "copilot-weekly-limit": { script: limit("user_weekly_rate_limited") },
  "copilot-not-licensed": { script: [{ status: 403, message: "unauthorized: not licensed to use Copilot" }] },
  "copilot-policy": { script: [{ status: 403, message: "unauthorized: not authorized to use this Copilot feature" }] },
  "copilot-yolo-cancelled": {
    script: [{ shell: "echo a > a.txt" }, "I may not."],
    settings: { permissions: { disableBypassPermissionsMode: "disable" } },
  },
  "codex-done": { script: ["Done."] },
  "codex-silent": { script: [""] },
  "claude-done": { script: ["Done."] },
  "claude-session-limit": { script: [{ status: 429, code: "rate_limit_error", headers: FIVE_HOURS }] },
  "claude-denied": { script: [{ tool: "Write", args: { file_path: ".npmrc", content: "x" } }, "I may not."] },
  "claude-background": {
    script: [{ tool: "Bash", args: { command: "sleep 2", run_in_background: true } }, "Started.", "Done."],
  },
};
/** Long, and never read. */
const LEFT_OUT =
  /^\{"type":"(session\.(background_tasks_changed|skills_loaded|mcp_)|assistant\.\w*delta|user\.message)/;

async function capture(name, { script, settings, stopAt }) {
  const [cli] = name.split("-");
  const model = await startScriptedModel(script);
  const folder = mkdtempSync(join(tmpdir(), "longrun-capture-"));
  const env = realAgentEnv({ [cli]: model.url }, folder);
  const cwd = mkdirSync(join(folder, "project"), { recursive: true });
  if (settings)
    writeFileSync(
      join(mkdirSync(join(env.HOME, ".copilot"), { recursive: true }), "settings.json"),
      JSON.stringify(settings),
    );
  const child = spawn(env[`${cli.toUpperCase()}_BIN`], ARGS[cli].split(" "), { cwd, env, detached: true });
  let output = "";
  child.stdin.end("Do the task.");
  child.stdout.setEncoding("utf8").on("data", (text) => {
    if (stopAt && text.includes(stopAt) && !output.includes(stopAt)) process.kill(-Number(child.pid), "SIGTERM");
    output += text;
  });
  await once(child, "close");
  await model.close();
  rmSync(folder, { recursive: true, force: true });
  const lines = output.replaceAll(folder, "/case").split("\n");
  writeFileSync(
    new URL(`captures/${name}.jsonl`, import.meta.url),
    lines.filter((line) => !LEFT_OUT.test(line)).join("\n"),
  );
}

for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(CASES))
  await capture(name, CASES[name]);
