import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { claimIn, permissionsFor } from "../../src/hosts/hooks/tool-call.js";
import { fileTasks, testProject } from "../support/test-project.js";

const shell = (command) => ({ tool: "bash", args: { command }, output: "" });
const bash = (command, more = {}) => ({ tool_name: "Bash", tool_input: { command }, ...more });

/** A run that the session `mine` has begun. `hook` gives a hook's answer. */
async function hostedRun(...options) {
  const project = testProject({ "tasks.json": fileTasks("one", "two") });
  const hook = async (event, payload = {}, env = {}) => {
    const input = JSON.stringify({ session_id: "mine", cwd: project.root, ...payload });
    const { code, stdout, stderr } = await project.start(["hook", event], { input, env, cwd: project.outside }).done;
    expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
    return stdout ? JSON.parse(stdout) : undefined;
  };
  const { stdout } = await project.longrun("init", "Count", "--tasks", "tasks.json", ...options);
  await hook("post-tool", bash("longrun init Count", { tool_response: stdout }));
  return { project, hook };
}

describe("what a command needs leave for", () => {
  test.each([
    ["git commit -m x", ["allowCommit"]],
    ["git add -A && git -c user.name=x -C . commit -m x; git push", ["allowCommit", "allowPush"]],
    ["npm test\nCI=1 /usr/bin/git push origin main", ["allowPush"]],
    ["bash -lc 'cd src && git push'", ["allowPush"]],
    [`git commit -m "$(cat <<'EOF'\nIt's done\nEOF\n)"`, ["allowCommit"]],
    ["cat > notes.md <<EOF && git push\ngit commit\nEOF\n", ["allowPush"]],
    ["nohup git push & sudo -u me /usr/bin/env A=1 git commit -m --help", ["allowPush", "allowCommit"]],
    ["echo x | xargs -n1 git commit -m; eval 'git push'", ["allowCommit", "allowPush"]],
    ["git commit -h; nohup npm test git", []],
    ["gh -R a/b pr create --fill", ["allowPR"]],
    ["git log --grep commit; git stash push; gh pr view; git push --dry-run", []],
    ['echo "git push" # git commit', []],
    ["cat > README.md <<'EOF'\ngit push\nEOF", []],
  ])("%j", async (command, needed) => expect(await permissionsFor(shell(command))).toEqual(needed));

  test("GitHub's MCP tools count too", async () => {
    expect(await permissionsFor({ tool: "mcp__github__create_pull_request", args: {} })).toEqual(["allowPR"]);
  });
});

test.each([
  ["cd blog && longrun --json task done a --run=博客", { verb: "work", dir: "/w/blog", run: "博客" }],
  ["/opt/node '/my tools/longrun.js' init Blog --dir blog", { verb: "begin", dir: "/w/blog" }],
  ["cd ~/blog && longrun task start a", { verb: "work", dir: join(homedir(), "blog") }],
  ['longrun init Blog --dir "$HOME/blog"', { verb: "begin", dir: join(homedir(), "blog") }],
  ["longrun task done --help", undefined],
  ["longrun task list; longrun status; echo longrun init", undefined],
])("%j claims %j", async (command, claim) => expect(await claimIn(shell(command), "/w")).toEqual(claim));

test("a session is sent back within the run's bounds, which an accepted task renews", async () => {
  const { project, hook } = await hostedRun("--max-retries", "1");
  expect(await hook("stop")).toEqual({ decision: "block", reason: expect.stringContaining("one: Create one.txt") });
  expect(await hook("stop")).toBeUndefined();
  project.write({ "one.txt": "1" });
  await project.longrun("task", "done", "one");
  expect(await hook("pre-tool", { sessionId: "mine", toolName: "task_complete" })).toEqual({
    permissionDecision: "deny",
    permissionDecisionReason: expect.stringContaining("two: Create two.txt"),
  });
});

test("a session goes free when all that is left is blocked, and when the run is stopped", async () => {
  const { project, hook } = await hostedRun();
  await project.longrun("task", "block", "one", "Which one?");
  expect((await hook("stop")).reason).toContain("two: Create");
  await project.longrun("stop");
  expect(await Promise.all([hook("stop"), hook("pre-tool", bash("git commit"))])).toEqual([undefined, undefined]);
  await hook("post-tool", bash("longrun task start two"));
  expect((await hook("stop")).reason).toContain("two: Create");
  await project.longrun("task", "block", "two", "And this?");
  expect(await hook("stop")).toBeUndefined();
});

test("another session is left alone until it works on the run", async () => {
  const { project, hook } = await hostedRun();
  const other = (event, payload = {}) => hook(event, { session_id: "../other", ...payload });
  for (const command of ["longrun status", "longrun task add More", "longrun init ''"])
    await other("post-tool", bash(command, { error: "Exit code 2" }));
  const answers = await Promise.all([other("stop"), other("session-start"), other("pre-tool", bash("git push"))]);
  expect(answers).toEqual([undefined, undefined, undefined]);
  expect(project.read(`.longrun/runs/${project.state().runId}/hook-events.jsonl`)).toBe("");
  await other("post-tool", { tool_name: "mcp__longrun__task_done", tool_input: { task: "one" } });
  expect([(await other("stop")).decision, await hook("stop")]).toEqual(["block", undefined]);
});

test("the policy holds as it was at the start, and the hooks outlive git clean", async () => {
  const { project, hook } = await hostedRun("--commit");
  writeFileSync(join(project.runDir(), "policy.json"), '{"allowPush": true}');
  expect(await hook("pre-tool", bash("git commit -m x"))).toBeUndefined();
  expect((await hook("pre-tool", bash("git push"))).hookSpecificOutput).toMatchObject({ permissionDecision: "deny" });
  project.git("clean", "-fdx");
  expect((await hook("session-start")).hookSpecificOutput.additionalContext).toContain("one: Create one.txt");
  rmSync(project.root, { recursive: true });
  expect(await hook("stop")).toBeUndefined();
});

test("a supervisor's worker may stop, but not commit", async () => {
  const { hook } = await hostedRun();
  const env = { LONGRUN_ROLE: "worker" };
  expect(await hook("stop", {}, env)).toBeUndefined();
  expect(await hook("pre-tool", { tool_name: "task_complete" }, env)).toBeUndefined();
  const older = { sessionId: "w", toolName: "bash", toolArgs: '{"command": "git commit"}' };
  expect(await hook("pre-tool", older, env)).toMatchObject({ permissionDecision: "deny" });
});

test("tool errors are logged, without secrets", async () => {
  const { project, hook } = await hostedRun();
  const result = (text) => ({ sessionId: "mine", toolName: "bash", toolResult: { textResultForLlm: text } });
  await hook("post-tool", result("fine\n<shellId: 0 completed with exit code 0>"));
  await hook("post-tool", result("no hunter2hunter2\n<shellId: 1 completed with exit code 3>"), {
    A_KEY: "hunter2hunter2",
  });
  expect(JSON.parse(readFileSync(join(project.runDir(), "hook-events.jsonl"), "utf8"))).toMatchObject({
    type: "tool-error",
    name: "bash",
    detail: expect.stringContaining("no ${A_KEY}"),
  });
});

test.each([
  ["stop", "{ not JSON", "the host's JSON"],
  ["pre-tool", "", "the host's JSON"],
  ["constructor", "{}", "is not a hook event"],
])("hook %s with %j says what is wrong, and blocks nothing", async (event, input, message) => {
  const result = await testProject({}, { git: false }).start(["hook", event], { input }).done;
  expect(result).toMatchObject({ code: 0, stdout: "", stderr: expect.stringContaining(message) });
});
