import { BUDGETS, remainingBudget } from "../../core/budget.js";
import { isByHand, openTasks } from "../../core/queries.js";
import type { RunState } from "../../core/state.js";
import type { Task } from "../../core/task.js";
import { formatDuration } from "../../core/time.js";
import { commandsIn, english, type Say } from "../../core/words/index.js";
import { questionOf } from "../facts.js";
import { amount } from "../spending.js";

/** A decision that only the user can make. The report gives its commands, and the page a form. */
export interface Need {
  kind: "answer" | "approve" | "approve-plan" | "raise" | "resume" | "then-resume" | "apply";
  task?: string;
  text: string;
  commands: string[];
}

export interface Budget {
  option: (typeof BUDGETS)[number]["option"];
  spent: string;
  limit: string;
  /** What to offer in the form, as it would be typed after the flag. */
  next: string;
}

export function needsOf(state: RunState, say: Say): Need[] {
  const { reason, runId } = state;
  if (state.state === "complete") {
    const isAway = state.options.worktree && state.applied !== state.verification.tree;
    return isAway ? [{ kind: "apply", text: say("page.need.apply"), commands: [say.command("apply")] }] : [];
  }
  const blocked = openTasks(state).filter((task) => task.state === "blocked");
  const questions = blocked.map((task) => needOf(task, say));
  if (!reason || isByHand(state)) return questions;
  const resume = [say.command("resume")];
  // That reason only repeats the first question.
  if (reason.code === "task-blocked" && blocked.length > 0) {
    const ranOut = blocked.some((task) => task.blockedBy && !task.approvable);
    const text = say(ranOut ? "page.need.try-again" : "page.need.then-resume");
    return [...questions, { kind: ranOut ? "resume" : "then-resume", text, commands: resume }];
  }
  const kind = reason.code === "plan-approval" ? "approve-plan" : reason.code === "budget" ? "raise" : "resume";
  const commands = commandsIn(reason, runId);
  const asCode = (text: string, command: string): string => text.replace(` ${command}`, () => ` \`${command}\``);
  const text = commands.reduce(asCode, say.text(reason));
  return [...questions, { kind, text, commands: commands.length > 0 ? commands : resume }];
}

/** The user knows of a run that they stopped themselves, so that one does not call for them. */
export function callsForUser(state: RunState): boolean {
  return state.reason?.code !== "stopped" && needsOf(state, english).length > 0;
}

export function budgetsOf(state: RunState): Budget[] {
  const left = remainingBudget(state);
  return BUDGETS.flatMap(({ option, figure }) => {
    const [limit, spent] = [state.options[option], state.usage[figure] ?? 0];
    if (limit === undefined) return [];
    const next = left[figure]! > 0 ? limit : Math.ceil(2 * spent) || 1;
    const typed = figure === "timeMs" ? formatDuration(next) : String(next);
    return { option, spent: amount(figure, spent), limit: amount(figure, limit), next: typed };
  });
}

function needOf(task: Task, say: Say): Need {
  const { id, approvable } = task;
  const answer = say.command("steer", "--task", id, say("page.need.your-answer"));
  const commands = approvable ? [say.command("task", "approve", id), answer] : [answer];
  return { kind: approvable ? "approve" : "answer", task: id, text: questionOf(task, say), commands };
}
