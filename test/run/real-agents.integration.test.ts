import { join, relative } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { startScriptedModel } from "../support/scripted-model.mjs";
import { fileTasks, isAlive, testProject, until } from "../support/test-project.js";

const WORK = [{ shell: "echo a > a.txt" }, "Created it."];

/** A project in which this CLI is the only agent. `script` can be swapped between commands. */
async function projectWith(cli) {
  const model = { script: undefined };
  const server = await startScriptedModel((request) => model.script(request));
  onTestFinished(server.close);
  return { model, project: testProject({ "tasks.json": fileTasks("a") }, { agents: { [cli]: server.url } }) };
}

test("a command that the agent's own settings refuse leads to recovery, and the next brief names it", async () => {
  const { model, project } = await projectWith("claude");
  project.write({ ".claude/settings.json": { permissions: { deny: ["Bash(touch *)"] } } });
  const refused = [{ shell: "touch a.txt" }, "I may not."];
  model.script = ({ prompt }) => (/A command was refused: .*touch a.txt/.test(prompt) ? WORK : refused);
  expect((await project.run("--tasks", "tasks.json")).code).toBe(0);
  expect((await project.longrun("status")).stdout).toMatch(/permissions refused Bash `touch a\.txt`/);
  const steps = project.journal().map(({ type }) => type);
  expect(steps.filter((type) => /reconciled|refused|accepted/.test(type)).slice(0, 2)).toEqual([
    "run.reconciled",
    "task.refused",
  ]);
});

test("a policy that cancels --yolo pauses the run at once, and names the refused command", async () => {
  const { model, project } = await projectWith("copilot");
  const settings = { permissions: { disableBypassPermissionsMode: "disable" } };
  project.write({ [relative(project.root, join(project.env.HOME, ".copilot/settings.json"))]: settings });
  model.script = () => WORK;
  expect((await project.run("--tasks", "tasks.json")).code).toBe(4);
  expect(project.state()).toMatchObject({
    reason: {
      code: "account-refused",
      message: expect.stringMatching(/echo a > a\.txt.*disableBypassPermissionsMode/),
    },
    tasks: [{ attempts: 1, retries: 0 }],
  });
});

describe.each(["copilot", "codex", "claude"])("the real %s under the supervisor", (cli) => {
  test("plans without writing, is refused a lie, and is accepted for the work", async () => {
    const { model, project } = await projectWith(cli);
    model.script = ({ prompt }) => {
      if (!prompt.includes("# Your task")) return [{ shell: "touch planned" }, JSON.stringify(fileTasks("a"))];
      return prompt.includes("was refused") ? WORK : "Done: every check passes.";
    };
    expect((await project.run("Create the file")).code).toBe(0);
    expect(project.state()).toMatchObject({ remarks: [], tasks: [{ attempts: 2, retries: 1, evidence: "verified" }] });
    expect(project.git("status", "--porcelain")).toBe("?? a.txt");
    expect(project.runFile("hook-events.jsonl")).toContain("echo a > a.txt");
    expect(project.runFile("attempts/0003-worker-a/output.log")).toContain("Created it.");
  });

  test("pauses on an API error, and leaves no process when its supervisor is killed in mid-command", async () => {
    const { model, project } = await projectWith(cli);
    project.env.CLAUDE_CODE_MAX_RETRIES = "0";
    model.script = () => ({ status: 402, message: "Payment is due" });
    const paused = await project.run("--tasks", "tasks.json");
    expect(paused).toMatchObject({ code: 4, stdout: expect.stringContaining("Payment is due") });

    model.script = () => ({
      shell: "echo a > a.txt; nohup sleep 600 >/dev/null 2>&1 & echo $$ $! > ../pids; sleep 600",
    });
    const { pid } = (await project.longrun("resume", "--json")).json();
    const pids = (await until(() => project.read("../pids"))).trim().split(" ");
    expect(pids.filter(isAlive)).toHaveLength(2);
    process.kill(pid, "SIGKILL");
    await until(() => !isAlive(pid));

    expect((await project.longrun("resume", "--foreground")).code).toBe(0);
    expect(pids.filter(isAlive)).toEqual([]);
    expect(project.state().tasks).toMatchObject([{ attempts: 2, retries: 0, evidence: "verified" }]);
  });
});
