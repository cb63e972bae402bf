import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { OWN_MARK } from "../../src/hosts/entry.js";
import { connect } from "../mcp/client.js";
import { fileTasks, testProject } from "../support/test-project.js";

// VS Code itself is not run here. The places and the forms are those of its manual and of its hook service's source.

test("it gets skills in place of prompt files, and a server that needs no single open folder", async () => {
  const old = { type: "stdio", cwd: "${workspaceFolder}", command: "node", args: ["longrun.js", "mcp"] };
  const project = testProject({
    ".github/prompts/longrun.prompt.md": `<!-- ${OWN_MARK} -->`,
    ".github/prompts/longrun-pr.prompt.md": "The user's own",
    ".vscode/mcp.json": { servers: { longrun: old } },
  });
  expect((await project.longrun("install", "vscode", "--project")).code).toBe(0);
  expect(project.has(".github/skills/longrun/SKILL.md")).toBe(true);
  expect(readdirSync(join(project.root, ".github/prompts"))).toEqual(["longrun-pr.prompt.md"]);
  expect(Object.keys(JSON.parse(project.read(".vscode/mcp.json")).servers.longrun)).toEqual([
    "type",
    "command",
    "args",
  ]);
  await project.longrun("uninstall", "vscode", "--project");
  expect(readdirSync(join(project.root, ".github"))).toEqual(["prompts"]);
});

test("in a window with several folders, the server asks which is meant", async () => {
  const project = testProject({ "api/a.txt": "", "web/a.txt": "" }, { git: false });
  const roots = ["api", "web"].map((name) => join(project.root, name));
  const { refused } = await connect(project, { cwd: project.env.HOME, roots });
  expect(await refused("begin", { goal: "Count" })).toContain("Several folders are open");
  expect(existsSync(join(roots[0], ".longrun"))).toBe(false);
});

test("its local agent runs the installed hooks, and reads each answer in hookSpecificOutput", async () => {
  const project = testProject({ "tasks.json": fileTasks("one") });
  await project.longrun("install", "vscode");
  const { hooks } = JSON.parse(readFileSync(join(project.env.HOME, ".copilot/hooks/longrun.json"), "utf8"));
  const fire = (name, hook_event_name, more = {}) => {
    const common = { timestamp: new Date().toISOString(), hook_event_name, session_id: "chat", cwd: project.root };
    const input = JSON.stringify({ ...common, ...more });
    const answer = execFileSync("sh", ["-c", hooks[name][0].bash], { input, env: project.env, encoding: "utf8" });
    return answer && JSON.parse(answer).hookSpecificOutput;
  };
  const terminal = (command) => ({ tool_name: "run_in_terminal", tool_input: { command } });
  const { stdout } = await project.longrun("init", "Count", "--tasks", "tasks.json");
  fire("postToolUse", "PostToolUse", { tool_name: "mcp_longrun_begin", tool_input: {}, tool_response: stdout });

  expect(fire("preToolUse", "PreToolUse", terminal("git push"))).toMatchObject({ permissionDecision: "deny" });
  expect(fire("agentStop", "Stop")).toMatchObject({ hookEventName: "Stop", decision: "block" });
  fire("PreCompact", "PreCompact");
  expect(fire("postToolUse", "PostToolUse", terminal("ls")).additionalContext).toContain("one: Create one.txt");
});
