import type { Command } from "commander";
import { readStatus } from "../commands/inspect/status.js";
import type { TaskChanges } from "../commands/tasks/change.js";
import type { TaskDone } from "../commands/tasks/done.js";
import { EXIT, LongRunError } from "../core/errors.js";
import { wasGreenAtEntry } from "../core/queries.js";
import type { Task } from "../core/task.js";
import { type Say, words } from "../core/words/index.js";
import { findRun } from "../store/run-folder.js";
import { taskName } from "../views/facts.js";
import { changedFieldLines, planChangeLines } from "../views/plan-change.js";
import { collect, commandOnRun, here, type Reply, type RunFlag, replying, terminalSpeaker } from "./command.js";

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
  all?: boolean;
}

const changes = () => import("../commands/tasks/change.js");
const verdicts = () => import("../commands/tasks/review.js");
const views = () => import("../views/task-list.js");

export function addTaskCommands(program: Command): void {
  const task = program.command("task").description("list, show, change, finish, approve or reject tasks");

  withTaskFlags(commandOnRun(task, "add [title...]", "add a task; its checks run now, and a red one will be its proof"))
    .option("--id <id>", "its id (default: t1, t2, …)")
    .option("--file <path>", "for an issue: where it is")
    .option("--note <text>", "for an issue: what is wrong")
    .action(replying(add));

  commandOnRun(task, "list [run]", "the tasks, with their state, criteria and checks").action(
    replying(async (wanted: string | undefined, flags: RunFlag) => {
      const { tasks } = await readStatus(findRun(here(), wanted ?? flags.run));
      return { json: tasks, lines: (await views()).taskLines(tasks, terminalSpeaker()) };
    }),
  );

  commandOnRun(task, "show <id>", "print all of a task").action(
    replying(async (id: string, flags: RunFlag) => {
      const state = await readStatus(findRun(here(), flags.run));
      const shown = (await import("../engine/open.js")).findTask({ state }, id, true);
      return { json: shown, lines: (await views()).wholeTask(shown, state, terminalSpeaker()) };
    }),
  );

  withTaskFlags(
    commandOnRun(task, "edit [id]", 'change a task; a list that is given replaces the old one, and "" empties it'),
  )
    .option("--title <text>", "its title")
    .option("--no-optional", "make it required")
    .option("--all", "open all the open tasks in $EDITOR")
    .action(replying(edit));

  commandOnRun(task, "drop <id>", "take a task out of the run").action(
    replying(async (id: string, flags: RunFlag) => {
      const [{ task: gone, said }, say] = [await (await changes()).dropTask(here(), flags.run, id), terminalSpeaker()];
      return { json: gone, lines: [say("task.dropped", { name: taskName(gone) }), ...said.map(say.text)] };
    }),
  );

  commandOnRun(task, "start <id>", "take a task up by hand").action(
    replying(async (id: string, flags: RunFlag) => {
      const started = await (await changes()).startTask(here(), flags.run, id);
      return {
        json: started,
        lines: [terminalSpeaker()("task.started", { name: taskName(started), task: started.id })],
      };
    }),
  );

  commandOnRun(task, "done <id>", "have LongRun check a task's work, and accept it if it passes")
    .option("--summary <text>", "what was done")
    .action(
      replying(async (id: string, flags: RunFlag & { summary?: string }) => {
        const done = await (await import("../commands/tasks/done.js")).finishTask(here(), flags.run, id, flags.summary);
        return doneReply(done, (say) => (process.env.LONGRUN_ROLE && adviceInSession(done)) || adviceByHand(done, say));
      }),
    );

  commandOnRun(task, "block <id> [question...]", "say that a task cannot go on without an answer")
    .option("--reason <text>", "the same as the question")
    .action(
      replying(async (id: string, text: string[], flags: RunFlag & { reason?: string }) => {
        if (flags.reason !== undefined && text.length > 0)
          throw new LongRunError("bad-input", words("task.question-twice"));
        const blocked = await (await changes()).blockTask(here(), flags.run, id, flags.reason ?? text.join(" "));
        return {
          json: blocked,
          lines: [terminalSpeaker()("task.blocked", { name: taskName(blocked), task: blocked.id })],
        };
      }),
    );

  commandOnRun(task, "approve <id>", "take a task's work as it stands; its checks still have to pass").action(
    replying(async (id: string, flags: RunFlag) => {
      const done = await (await verdicts()).approveTask(here(), flags.run, id);
      if (done.task.submission?.approved) return { json: done, lines: [terminalSpeaker()("task.approval-waits")] };
      const status = await readStatus(findRun(here(), flags.run));
      const goOn = (say: Say): string =>
        status.driver === "hand" ? adviceByHand(done, say) : say.command(status.supervisorAlive ? "status" : "resume");
      return doneReply(done, (say) =>
        done.accepted ? goOn(say) : say("next.approval-failed", { task: done.task.id }),
      );
    }),
  );

  commandOnRun(task, "reject <id> <why...>", "take a task's changes out, and reopen it with your reason").action(
    replying(async (id: string, why: string[], flags: RunFlag) => {
      const { said, ...json } = await (await verdicts()).rejectTask(here(), flags.run, id, why.join(" "));
      const say = terminalSpeaker();
      const { state } = await readStatus(findRun(here(), flags.run));
      const goOn = state === "running" ? [] : [say("run.go-on")];
      return { json, lines: [say("task.rejected", { name: taskName(json.task) }), ...said.map(say.text), ...goOn] };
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

async function add(title: string[], flags: TaskFlags): Promise<Reply> {
  const given = { ...changesIn(flags), id: flags.id, ...(await wordingOf(title.join(" "), flags)) };
  const [added, say] = [await (await changes()).addTask(here(), flags.run, given), terminalSpeaker()];
  const noProof = wasGreenAtEntry(added) ? [say("task.green-already")] : [];
  return { json: added, lines: [say("task.added", { name: taskName(added) }), ...noProof] };
}

async function edit(id: string | undefined, flags: TaskFlags): Promise<Reply> {
  const say = terminalSpeaker();
  const given = changesIn(flags);
  if (flags.all ? id !== undefined || Object.values(given).some((one) => one !== undefined) : id === undefined)
    throw new LongRunError("bad-input", words("task.edit-one-or-all"));
  if (id === undefined) {
    const change = await (await import("./plan-editor.js")).editPlan(flags.run);
    const lines = change ? planChangeLines(change, say) : [say("plan.unchanged")];
    return { json: change ?? { added: [], removed: [], changed: [] }, lines };
  }
  const edited = await (await changes()).editTask(here(), flags.run, id, given);
  const replaced = changedFieldLines(edited.replaced, say);
  return { json: edited, lines: [say("task.edited", { name: taskName(edited) }), ...replaced] };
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
): Promise<Pick<Task, "title" | "criteria">> {
  if (!file && !note) return { title, criteria };
  const issue = (await import("../task-files/formats/issues.js")).titleOfIssue(id, file, note)!;
  return title ? { title, criteria: [issue, ...criteria] } : { title: issue, criteria };
}

function doneReply({ said = [], ...done }: TaskDone, advice: (say: Say) => string): Reply {
  const { task, failure } = done;
  const say = terminalSpeaker();
  const rest = [...said.map(say.text), say("next.is", { step: advice(say) })];
  if (!failure) return { json: done, lines: [`✓ ${taskName(task)} (${say(`evidence.${task.evidence!}`)})`, ...rest] };
  const detail = failure.detail
    .split("\n")
    .slice(-16)
    .filter(Boolean)
    .map((line) => `    ${line}`);
  const lines = [`✗ ${say("task.not-accepted", { task: task.id, why: failure })}`, ...detail, ...rest];
  return { json: done, lines, exit: EXIT.failed };
}

function adviceByHand({ task, next, accepted }: TaskDone, say: Say): string {
  if (accepted) return next ? say("next.task", { name: taskName(next), task: next.id }) : say("next.finalize");
  if (task.state !== "blocked") return say("next.try-again", { task: task.id });
  return say(task.approvable ? "next.approve-or-unblock" : "next.unblock", { task: task.id });
}

/** For the one session of `--single-session`, whose run the supervisor ends. Only an agent reads it. */
function adviceInSession({ task, next }: TaskDone): string | undefined {
  if (task.submission?.awaits) return "end this session; LongRun will ask again, and go on";
  if (task.state !== "done" && task.state !== "blocked") return undefined;
  const blocked = task.state === "blocked" ? `${task.id} is blocked, so leave it; ` : "";
  if (!next) return `${blocked}no task is left for you: end this session`;
  return `${blocked}${taskName(next)}. Read longrun context --full, do it, then longrun task done ${next.id}`;
}
