import * as z from "zod";
import { checkpoint } from "../commands/history/checkpoint.js";
import { contextOf } from "../commands/inspect/context.js";
import { listRuns } from "../commands/inspect/list.js";
import { readStatus } from "../commands/inspect/status.js";
import { finalize } from "../commands/run/finalize.js";
import { initRun } from "../commands/run/init.js";
import { planByHand } from "../commands/run/plan-by-hand.js";
import { addTask, blockTask } from "../commands/tasks/change.js";
import { finishTask } from "../commands/tasks/done.js";
import { checkDrift } from "../commands/tasks/drift.js";
import { addNote, noteSource, ruleToOffer } from "../commands/tasks/note.js";
import { agentsFor } from "../core/limits.js";
import { Mode, Profile } from "../core/options.js";
import { openTasks, readyTasks, runWideChecks, wasGreenAtEntry } from "../core/queries.js";
import type { RunState } from "../core/state.js";
import type { Task } from "../core/task.js";
import { findRun } from "../store/run-folder.js";
import { taskName } from "../views/facts.js";
import { listLines } from "../views/list.js";
import { statusLines } from "../views/status.js";
import { taskLines } from "../views/task-list.js";
import { byArguments, filled, type Target, type Tool, text, texts, tool } from "./tool.js";

const MOST_TASKS = 60;
const PLAN_NOT_APPROVED = {
  refused: ["The plan waits for approval, which only the user can give. Ask them to look at it."],
};

export const RUN_TOOLS: Record<string, Tool> = {
  begin: tool({
    description:
      "Start a run that you carry out in this session, before any edit. A planner, if there is one, makes its tasks. Roles are agents such as codex or claude:opus.",
    input: {
      goal: filled,
      context: text,
      name: text,
      checks: texts.describe("Run-wide shell commands; default: the test command"),
      deliverables: texts,
      tasks: text.describe("Path of a task file"),
      profile: Profile.optional().describe("research: documents that must cite sources; office: other documents"),
      mode: Mode.optional(),
      until: text.describe("A watch's deadline, such as 8h or 07:30"),
      planner: text,
      judge: text,
      assistant: text,
    },
    slow: byArguments,
    async call({ workspace: { env }, dir }, { goal, context, name, ...settings }) {
      const mission = [goal, context].filter(Boolean).join("\n\n");
      const { workspace, state: first } = await initRun({ cwd: dir, env, mission, name, settings });
      const plans = !first.planning.done && agentsFor(first, "planner").length > 0;
      const state = plans ? await planByHand(workspace, first.runId) : first;
      const checks = runWideChecks(state).map((check) => check.name);
      return [
        `Run ${state.runId} in ${workspace.root}`,
        `Profile: ${state.profile}. Mode: ${state.mode}. Checks: ${checks.join("; ") || "none"}`,
        ...planLines(state),
      ];
    },
  }),

  status: tool({
    description: "How the run stands, with its tasks. With all: every run of every project.",
    input: { all: z.boolean().optional() },
    readOnly: true,
    async call(target, { all }) {
      if (all) return listLines(await listRuns(target.workspace, { all }), { all });
      const status = await readStatus(folderOf(target));
      return [...statusLines(status, Date.now()), ...tasksOf(status)];
    },
  }),

  context: tool({
    description:
      "Where the run is and what is settled. With full or task: a task's whole brief, to read before working on it.",
    input: { full: z.boolean().optional(), task: text, cold: z.boolean().optional().describe("Add why work stopped") },
    readOnly: true,
    call: async ({ workspace, run }, request) => [(await contextOf(workspace, run, request)).text],
  }),

  task_add: tool({
    description: "Add a task before doing it. Its checks run now: only one that is red now can prove it.",
    input: {
      title: filled,
      id: text,
      criteria: texts,
      checks: texts.describe("Shell commands"),
      dependsOn: texts,
      mayEdit: texts.describe("Existing tests that it has to change"),
      images: texts.describe("Pictures to compare with the criteria"),
    },
    slow: byArguments,
    async call({ workspace, run }, given) {
      const task = await addTask(workspace, run, given);
      const isGreen = wasGreenAtEntry(task);
      return [`Added ${taskName(task)}`, ...(isGreen ? ["Its checks pass already, so they will not prove it."] : [])];
    },
  }),

  task_done: tool({
    description: "Have LongRun check a task's work. Nothing else makes it done. Gives the next task, or what fails.",
    input: { task: filled.describe("Its id"), summary: text },
    slow: ({ task }) => task,
    async call(target, { task: name, summary }) {
      if (await awaitsApproval(target)) return PLAN_NOT_APPROVED;
      const { task, failure, notices = [] } = await finishTask(target.workspace, target.run, name, summary);
      const next = await nextOf(target);
      if (!failure) return [`Accepted ${taskName(task)} (${task.evidence})`, ...notices, next];
      const advice = task.state === "blocked" ? [onlyTheUser(task), next] : [];
      const again = task.submission?.awaits
        ? "Next: call task_done again later"
        : "Next: put that right, then task_done";
      const lines = [`${task.id} is not accepted: ${failure.message}`, ...failure.detail.split("\n").slice(-40)];
      return { refused: [...lines, ...notices, ...(advice.length > 0 ? advice : [again])] };
    },
  }),

  task_block: tool({
    description: "The honest way out: the task cannot go on without the user's answer.",
    input: { task: filled, question: filled },
    slow: byArguments,
    async call(target, { task, question }) {
      return [
        `Blocked ${taskName(await blockTask(target.workspace, target.run, task, question))}`,
        await nextOf(target),
      ];
    },
  }),

  note: tool({
    description: "Record something for later sessions. For a source, text is its address or path.",
    input: {
      kind: z.enum(["decision", "contract", "failed", "blocker", "progress", "source"]),
      text: filled,
      why: text,
      result: text,
      lesson: text,
      title: text,
      task: text,
      supersedes: text.describe("A note's id"),
      forbid: texts.describe("Packages that no work may depend on"),
      protect: texts.describe("Globs that no work may change"),
    },
    async call({ workspace, run, dir }, { kind, title, ...note }) {
      if (kind === "source")
        return [`Noted the source ${(await noteSource(workspace, run, { url: note.text, title, cwd: dir })).url}`];
      const titled = title ? `${title}: ${note.text}` : note.text;
      const added = await addNote(workspace, run, { ...note, kind, text: titled });
      return [`Noted ${added.id} (${kind})`, ruleToOffer(workspace, added)?.message ?? []].flat();
    },
  }),

  checkpoint: tool({
    description: "Save code and run state on a private git ref. It accepts nothing.",
    input: { message: text },
    slow: byArguments,
    call: async ({ workspace, run }, { message }) => [`Saved ${(await checkpoint(workspace, run, message)).id}`],
  }),

  drift: tool({
    description: "Hold the edits so far, and a reply if given, against decisions and finished work.",
    input: { reply: text },
    async call({ workspace, run }, { reply }) {
      const { findings, preamble } = await checkDrift(workspace, run, reply);
      if (findings.length === 0) return ["No drift."];
      const lines = findings.map(
        ({ effect, message }) => `${effect === "refusal" ? "Would be refused" : "Warning"}: ${message}`,
      );
      return [
        ...lines,
        ...(preamble ? ["Drift again. Ask the user to open a new chat, and begin it with:", preamble] : []),
      ];
    },
  }),

  // Forcing a run, like approving a task or a plan, is a person's decision, and is left to the command line.
  finalize: tool({
    description: "End the run: complete only if every task is done and every check passes, or blocked with a reason.",
    input: { status: z.enum(["complete", "blocked"]).optional(), reason: text },
    slow: ({ status = "complete" }) => status,
    async call(target, how) {
      if (await awaitsApproval(target)) return PLAN_NOT_APPROVED;
      const { state, failures } = await finalize(target.workspace, target.run, how);
      if (failures.length === 0) return statusLines({ ...state, supervisorAlive: false }, Date.now());
      const blocked = openTasks(state).filter((task) => task.state === "blocked");
      const reasons = [...failures, ...blocked.map(onlyTheUser)].slice(0, MOST_TASKS);
      return { refused: ["Not finalized:", ...reasons, nextLine(state, "put that right, then finalize")] };
    },
  }),
};

export function planLines(state: RunState): string[] {
  return [...tasksOf(state), nextLine(state)];
}

function onlyTheUser({ id, question }: Task): string {
  return `Task ${id} is blocked: ${question}\nOnly the user can unblock it, so put this to them, and do not answer or approve for them. \`longrun status\` shows them what to type.`;
}

function tasksOf(state: RunState): string[] {
  const tasks = state.tasks.length > MOST_TASKS ? openTasks(state).slice(0, MOST_TASKS) : state.tasks;
  const more = state.tasks.length - tasks.length;
  return [...taskLines(tasks), ...(more > 0 ? [`… and ${more} more, in the run's plan.md`] : [])];
}

function folderOf({ workspace, run }: Target): ReturnType<typeof findRun> {
  return findRun(workspace, run ?? workspace.env.LONGRUN_RUN_ID);
}

/** To work on such a plan would be to approve it. */
async function awaitsApproval(target: Target): Promise<boolean> {
  return (await readStatus(folderOf(target))).reason?.code === "plan-approval";
}

async function nextOf(target: Target): Promise<string> {
  return nextLine(await readStatus(folderOf(target)));
}

function nextLine(state: RunState, atTheEnd = "finalize"): string {
  const [ready] = readyTasks(state);
  if (ready) return `Next: ${taskName(ready)}. Read its brief with context (full), do it, then task_done`;
  if (state.state === "running") return "Next: no task is left for you, so end this session";
  if (openTasks(state).length > 0) return "Next: what is left is blocked, so ask the user, or finalize as blocked";
  return `Next: ${state.tasks.length > 0 ? atTheEnd : "task_add for each step, with a check that is red now"}`;
}
