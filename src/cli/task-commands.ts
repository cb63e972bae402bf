import type { Command } from "commander";
import { EXIT, LongRunError } from "../core/errors.js";
import { wasGreenAtEntry } from "../core/queries.js";
import type { Task } from "../core/task.js";
import type { TaskDone } from "../commands/tasks/done.js";
import { readStatus } from "../commands/inspect/status.js";
import type { TaskChanges } from "../commands/tasks/change.js";
import { findRun } from "../store/run-folder.js";
import { taskName } from "../views/facts.js";
import { collect, commandOnRun, here, type Reply, type RunFlag, replying } from "./command.js";

interface TaskFlags extends RunFlag {
  id?: string;
  title?: string;
  file?: string;
  note?: string;
  criteria?: string[];
  check?: string[];
  dependsOn?: string[];
  mayEdit?: string[];
  image?: string[];
  optional?: boolean;
}

const operations = () => import("../commands/tasks/change.js");

export function addTaskCommands(program: Command): void {
  const task = program.command("task").description("add, list, edit, drop, start, finish or block a task");

  withTaskFlags(commandOnRun(task, "add [title...]", "add a task; its checks run now, and a red one will be its proof"))
    .option("--id <id>", "its id (default: t1, t2, …)")
    .option("--file <path>", "for an issue: where it is")
    .option("--note <text>", "for an issue: what is wrong")
    .action(
      replying(async (words: string[], flags: TaskFlags) => {
        const added = await (await operations()).addTask(here(), flags.run, {
          ...changesIn(flags),
          id: flags.id,
          ...(await wordingOf(words.join(" "), flags)),
        });
        const isGreen = wasGreenAtEntry(added);
        return told("Added", added, ...(isGreen ? ["Its checks pass already, so they will not prove it."] : []));
      }),
    );

  commandOnRun(task, "list [run]", "the tasks, with their state and evidence").action(
    replying(async (wanted: string | undefined, flags: RunFlag) => {
      const { tasks } = await readStatus(findRun(here(), wanted ?? flags.run));
      return { json: tasks, lines: (await import("../views/task-list.js")).taskLines(tasks) };
    }),
  );

  withTaskFlags(
    commandOnRun(task, "edit <id>", 'change a task; a list that is given replaces the old one, and "" empties it'),
  )
    .option("--title <text>", "its title")
    .option("--no-optional", "make it required")
    .action(
      replying(async (id: string, flags: TaskFlags) =>
        told("Edited", await (await operations()).editTask(here(), flags.run, id, changesIn(flags))),
      ),
    );

  commandOnRun(task, "drop <id>", "take a task out of the run").action(
    replying(async (id: string, flags: RunFlag) =>
      told("Dropped", await (await operations()).dropTask(here(), flags.run, id)),
    ),
  );

  commandOnRun(task, "start <id>", "take a task up by hand").action(
    replying(async (id: string, flags: RunFlag) => {
      const started = await (await operations()).startTask(here(), flags.run, id);
      return told("Started", started, `Next: do it, then longrun task done ${started.id}`);
    }),
  );

  commandOnRun(task, "done <id>", "have LongRun check a task's work, and accept it if it passes")
    .option("--summary <text>", "what was done")
    .action(
      replying(async (id: string, flags: RunFlag & { summary?: string }) =>
        doneReply(await (await import("../commands/tasks/done.js")).finishTask(here(), flags.run, id, flags.summary)),
      ),
    );

  commandOnRun(task, "block <id> [question...]", "say that a task cannot go on without an answer")
    .option("--reason <text>", "the same as the question")
    .action(
      replying(async (id: string, words: string[], flags: RunFlag & { reason?: string }) => {
        if (flags.reason !== undefined && words.length > 0)
          throw new LongRunError("bad-input", "The question is given twice, as text and with --reason. Leave one out.");
        const blocked = await (await operations()).blockTask(here(), flags.run, id, flags.reason ?? words.join(" "));
        return told("Blocked", blocked, `Next: longrun steer --task ${blocked.id} "THE ANSWER"`);
      }),
    );
}

function withTaskFlags(command: Command): Command {
  return command
    .option("--check <cmd>", "a command that must pass; repeatable", collect)
    .option("--criteria <text>", "what must be true; repeatable", collect)
    .option("--depends-on <ids>", "tasks that come first; repeatable", collect)
    .option("--may-edit <glob>", "existing tests that it may change; repeatable", collect)
    .option("--image <path>", "a picture for the assistant to compare with the criteria; repeatable", collect)
    .option("--optional", "list it, but do not run it");
}

function changesIn({ title, criteria, check, dependsOn, mayEdit, image, optional }: TaskFlags): TaskChanges {
  return {
    title,
    criteria,
    checks: check,
    dependsOn: dependsOn?.flatMap((ids) => ids.split(",")),
    mayEdit,
    images: image,
    optional,
  };
}

/** An issue is worded as in a list of issues, unless it has a title of its own. */
async function wordingOf(
  title: string,
  { id, file, note, criteria = [] }: TaskFlags,
): Promise<{ title: string; criteria: string[] }> {
  if (!file && !note) return { title, criteria };
  const issue = (await import("../task-files/data-tasks.js")).titleOfIssue(id, file, note)!;
  return title ? { title, criteria: [issue, ...criteria] } : { title: issue, criteria };
}

function told(deed: string, task: Task, ...more: string[]): Reply {
  return { json: task, lines: [`${deed} ${taskName(task)}`, ...more] };
}

function doneReply(done: TaskDone): Reply {
  const { task, failure, next, notices = [] } = done;
  const inSession = process.env.LONGRUN_ROLE && adviceInSession(done);
  if (!failure) {
    const then = next
      ? `${taskName(next)}, then longrun task done ${next.id}`
      : "no task is ready; end the run with: longrun finalize";
    return { json: done, lines: [`✓ ${taskName(task)} (${task.evidence})`, ...notices, `Next: ${inSession || then}`] };
  }
  const detail = failure.detail
    .split("\n")
    .slice(-16)
    .filter(Boolean)
    .map((line) => `    ${line}`);
  const lines = [
    `✗ ${task.id} is not accepted: ${failure.message}`,
    ...detail,
    ...notices,
    `Next: ${inSession || `put that right, then longrun task done ${task.id}`}`,
  ];
  return { json: done, lines, exit: EXIT.failed };
}

/** For the one session of `--single-session`, whose run the supervisor ends. */
function adviceInSession({ task, next }: TaskDone): string | undefined {
  if (task.submission?.awaits) return "end this session; LongRun will ask again, and go on";
  if (task.state !== "done" && task.state !== "blocked") return undefined;
  const blocked = task.state === "blocked" ? `${task.id} is blocked, so leave it; ` : "";
  if (!next) return `${blocked}no task is left for you: end this session`;
  return `${blocked}${taskName(next)}. Read longrun context --full, do it, then longrun task done ${next.id}`;
}
