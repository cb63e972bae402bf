import assert from "node:assert";
import { LONGRUN } from "../../test/support/project.mjs";
import { inProject, median, ratio, runToEnd, taskFile, timed } from "./measure.mjs";

/** The two are run in turns, so that a busy spell of the machine slows both. */
function againstNode(project, name, args, limit, input) {
  const pairs = Array.from({ length: 31 }, () => [
    timed(project, ["node", LONGRUN, ...args], input),
    timed(project, ["node", "-e", "0"]),
  ]);
  const [ours, bare] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
  return ratio(`${name} / node -e 0`, ours, bare, limit);
}

/** A finished run in which each task leaves five decisions. */
async function runOf(project, count) {
  const decisions = [1, 2, 3, 4, 5].map((n) => `{"text": "Choice ${n} of '$LONGRUN_TASK_ID'", "why": "It is simpler"}`);
  const agent = project.agent(`seq 30 > $LONGRUN_TASK_ID.txt; report '{"decisions": [${decisions}]}'`);
  await runToEnd(
    project,
    "--tasks",
    taskFile(project, count, (id) => `test -s ${id}.txt`),
    "--agent",
    agent,
  );
  assert.equal(project.state().notes.length, count * 5);
}

export function commands() {
  return inProject({}, async (project) => {
    await runOf(project, 200);
    return [
      againstNode(project, "status, 200 tasks and 1,000 notes", ["status"], 2),
      againstNode(project, "context, the same", ["context"], 2.5),
      againstNode(project, "note, the same", ["note", "progress", "One more step"], 2.5),
    ];
  });
}

/** In a session that has begun a run, where a hook has the most to do. */
export function hooks() {
  return inProject({}, async (project) => {
    const tasks = taskFile(project, 200, (id) => `test -s ${id}.txt`);
    const { stdout } = await project.longrun("init", "Count", "--tasks", tasks);
    const call = (command, more) =>
      JSON.stringify({ session_id: "s", cwd: project.root, tool_name: "Bash", tool_input: { command }, ...more });
    const answer = async (event, input) => (await project.start(["hook", event], { input }).done).stdout;
    await answer("post-tool", call("longrun init Count", { tool_response: stdout }));
    assert.match(await answer("pre-tool", call("git commit")), /deny/);
    return [
      againstNode(project, "hook before a tool call", ["hook", "pre-tool"], 2, call("ls")),
      againstNode(project, "hook that denies a commit", ["hook", "pre-tool"], 2, call("git commit")),
      againstNode(project, "hook after a tool call", ["hook", "post-tool"], 2, call("ls")),
    ];
  });
}

export function report() {
  return inProject({}, async (project) => {
    await runOf(project, 500);
    return [againstNode(project, "report, 500 tasks", ["report"], 20)];
  });
}
