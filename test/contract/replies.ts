import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { CheckResult } from "../../src/core/check.js";
import { Checkpoint, Note, RunState, Source } from "../../src/core/state.js";
import { Task } from "../../src/core/task.js";
import { setUp } from "../pr/setup.js";
import { CREATE_FILE, fileTasks, testProject, until } from "../support/test-project.js";

/** The parts of status.json, whose fields are listed once, from its schema. */
const PARTS = { status: RunState, task: Task, check: CheckResult, checkpoint: Checkpoint, note: Note, source: Source };

function fieldsOf(value, path = ""): string[] {
  if (Array.isArray(value)) return [`${path}[]`, ...value.flatMap((item) => fieldsOf(item, `${path}[]`))];
  if (typeof value !== "object" || value === null) return [path];
  const [name, part] = Object.entries(PARTS).find(([, form]) => form.safeParse(value).success) ?? [];
  const own = Object.keys(value).filter((key) => !part || !(key in part.shape));
  return [...(part ? [`${path}<${name}>`] : []), ...own.flatMap((key) => fieldsOf(value[key], `${path}.${key}`))];
}

/** Takes each command through a real case under `--json`, and notes the fields of its reply. */
function asking(project, replies) {
  return async (name: string, args: string[] = [], exit = 0) => {
    const { code, stdout, stderr } = await project.longrun(...name.split(" "), ...args, "--json");
    expect(code, `${name}: ${stderr}${stdout}`).toBe(exit);
    const reply = JSON.parse(stdout);
    // An entry's other fields depend on its type.
    const fields = fieldsOf(name === "logs" ? reply.map(({ seq, at, type }) => ({ seq, at, type })) : reply);
    const subject = reply.error ? "an error" : name;
    replies[subject] = [...(replies[subject] ?? []), ...fields];
    return reply;
  };
}

export async function repliesByHand() {
  const [project, replies] = [testProject(), {}];
  const ask = asking(project, replies);
  await ask("status", [], 2);
  await ask("--version");
  await ask("--help");
  await ask("init", ["Write two files", "--commit"]);
  await ask("task add", ["Write a", "--id", "a", "--check", "test -s a.txt"]);
  await ask("task add", ["Write b", "--id", "b"]);
  await ask("task edit", ["b", "--title", "Write c"]);
  await ask("task start", ["a"]);
  await ask("task done", ["a"], 1);
  await ask("finalize", [], 1);
  await ask("verify", [], 1);
  project.write({ "a.txt": "a\n" });
  await ask("task done", ["a"]);
  await ask("task show", ["a"]);
  await ask("task reject", ["a", "Too short"]);
  project.write({ "a.txt": "a\nb\n" });
  await ask("task approve", ["a"]);
  project.env.EDITOR = "sed -i.old s/Write/Create/";
  await ask("task edit --all");
  await ask("task block", ["b", "Which name?"]);
  await ask("steer", ["--task", "b", "Call it c"]);
  await ask("note", ["decision", "Keep a", "--protect", "a.txt"]);
  await ask("note", ["source", "https://example.org/a"]);
  const { id } = await ask("checkpoint", ["Before"]);
  await ask("checkpoint --list");
  await ask("diff", [id]);
  project.write({ "a.txt": "" });
  await ask("drift", [], 1);
  await ask("reconcile");
  await ask("rewind", [id]);
  await ask("task drop", ["b"]);
  for (const name of ["context", "task list", "diff", "verify", "stop", "heartbeat", "finalize"]) await ask(name);
  for (const name of ["status", "list", "logs", "report", "report --markdown"]) await ask(name);
  await ask("verify --receipt", [join(project.runDir(), "receipt.json"), "--yes"]);
  await ask("archive");
  return { replies };
}

export async function repliesWithAgents() {
  const [project, replies] = [testProject({ "tasks.json": fileTasks("a", "b") }), {}];
  project.env.GH_BIN = join(project.outside, "no-gh");
  const ask = asking(project, replies);
  const worker = project.agent(`env > "$OUTSIDE/env"; ${CREATE_FILE}`);
  const terms = ["--tasks", "tasks.json", "--agent", worker, "--model", "any", "--commit", "--worktree"];
  await ask("run --dry-run", terms);
  await ask("run --foreground", [...terms, "--mode", "checkpoint-and-stop"], 4);
  await ask("resume", ["--mode", "complete-and-exit"]);
  await ask("status", ["--watch"]);
  await ask("resume --foreground");
  await ask("apply");
  await ask("squash", ["-m", "Both"]);
  await ask("run", ["Write c", "--no-plan", "--check", "test -e c", "--agent", "cmd:touch c"]);
  await ask("status", ["--watch"]);
  await ask("prompt", ["Write d", "--planner", project.agent(`echo '${JSON.stringify(fileTasks("d"))}'`)]);
  await ask("install", ["vscode", "--project"]);
  await ask("uninstall", ["vscode", "--project"]);
  await ask("doctor", [], 2);
  const ui = project.start(["ui", "--no-open", "--json"]);
  replies["ui"] = fieldsOf(await until(() => JSON.parse(ui.output.stdout)));
  // The mark's name differs with each run, and only LongRun reads it.
  const variables = readFileSync(join(project.outside, "env"), "utf8").match(/^LONGRUN_(?!MARK_)\w+/gm)!;
  return { replies, variables };
}

export async function repliesFromGitHub() {
  const comments = [{ body: "One" }, { body: "Old", isOutdated: true }];
  const { project } = await setUp({ reviews: [{ comments }], reviewDelay: 0 });
  const replies = {};
  const ask = asking(project, replies);
  await ask("pr request", ["--wait"]);
  await ask("pr status");
  await ask("pr --dry-run");
  const { findings } = await ask("pr threads");
  await ask("pr reply", ["1", findings[0].id, "--kind", "decline", "--text", "It cannot happen."]);
  await ask("pr cleanup", ["--force"]);
  await ask("pr", ["--agent", "cmd:exit 1", "--max-sessions", "0"]);
  return { replies };
}
