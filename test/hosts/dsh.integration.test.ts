import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { startScriptedModel } from "../support/scripted-model.mjs";
import { testProject } from "../support/test-project.js";

// DSH needs Node 22, so it is no dependency of ours. `.ci/run` installs both, and gives their folders as a PATH.
const { TEST_DSH_PATH, CI } = process.env;
const call = (tool, args = {}) => ({ tool: `mcp__longrun__${tool}`, args });

async function model(script) {
  const started = await startScriptedModel(script);
  onTestFinished(started.close);
  return started;
}

test.runIf(TEST_DSH_PATH || CI)(
  "the real DSH, on Node 22, loads the skill, finishes a run and reaches Kimi (needs TEST_DSH_PATH)",
  async () => {
    const script = [
      { tool: "skill", args: { name: "longrun" } },
      call("begin", { goal: "Greet the {{world}}" }),
      call("task_add", { title: "Write hello.txt", checks: ["test -s hello.txt"] }),
      call("task_done", { task: "t1" }),
      { shell: "echo hi > hello.txt" },
      call("task_done", { task: "t1" }),
      call("summarize", { text: "A long log" }),
      call("finalize"),
      "The run is complete.",
    ];
    // A request with no tools asks for the session's title.
    const deepseek = await model(({ tools }) => (tools.length > 0 ? script : "A title"));
    const kimi = await model(["Kimi's summary."]);
    const project = testProject();
    await project.longrun("install", "dsh");
    const env = {
      ...project.env,
      PATH: `${TEST_DSH_PATH}:${project.env.PATH}`,
      DEEPSEEK_BASE_URL: `${deepseek.url}/v1`,
      DEEPSEEK_API_KEY: "scripted-key",
      DSH_TELEMETRY_DISABLED: "1",
      DSH_PERMISSION_MODE: "danger-full-access",
      ORCHESTRATE_KIMI_API_KEY: "scripted-kimi-key",
      ORCHESTRATE_KIMI_BASE_URL: `${kimi.url}/v1`,
      ORCHESTRATE_KIMI_MODEL: "kimi-scripted",
    };

    const args = ["--profile", "headless", "Greet the world"];
    const dsh = spawn("dsh", args, { cwd: project.root, env, stdio: ["ignore", "pipe", "pipe"] });
    onTestFinished(() => void dsh.kill("SIGKILL"));
    let output = "";
    for (const stream of [dsh.stdout, dsh.stderr]) stream.on("data", (chunk) => (output += chunk));
    const [code] = await once(dsh, "close");

    expect({ code, output }).toMatchObject({ code: 0, output: expect.stringContaining("The run is complete.") });
    const heard = JSON.stringify(deepseek.requests.findLast(({ tools }) => tools.length > 0).body);
    for (const part of ["A good check fails now", "is not accepted", "Task: Greet the {{world}}", "Kimi's summary."])
      expect(heard).toContain(part);
    expect(kimi.requests[0].headers.authorization).toBe("Bearer scripted-kimi-key");
    expect(project.state()).toMatchObject({ state: "complete", tasks: [{ evidence: "verified" }] });
  },
);
