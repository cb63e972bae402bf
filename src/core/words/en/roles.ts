import type { Words } from "../schema.js";
import type { Lines } from "../speaker.js";

/** What only the user may do. */
export type Deed =
  | "approve a task"
  | "archive a run"
  | "block a task by command"
  | "bring work into the user's folder"
  | "change a host's settings"
  | "change its tasks"
  | "finalize it"
  | "make a decision that binds"
  | "mark a task done: LongRun checks the work when the session ends"
  | "open the page"
  | "reject a task"
  | "reply on a pull request"
  | "request a review"
  | "resolve threads"
  | "resume a run"
  | "rewind it"
  | "rewrite its commits"
  | "serve a fleet"
  | "start a run"
  | "start the sessions of other roles"
  | "steer it"
  | "stop a run"
  | "supersede a note that binds"
  | "take up another task";

/** What an agent of a run may not do, and why a role that is asked by hand gives no answer. */
export const roles = {
  "roles.forbidden": ({ deed }: { deed: Deed }) =>
    `An agent of a run (LONGRUN_ROLE is set) may not ${deed}. Do your task, or report \`blocked\` with your question in the file that LONGRUN_REPORT names.`,
  "roles.none": ({ role, mayDefault }: { role: "planner" | "judge" | "assistant"; mayDefault: boolean }) => {
    const byDefault =
      role === "assistant"
        ? "put VISION_API_KEY, VISION_BASE_URL and VISION_MODEL in ~/.dsh/vision.env"
        : "install Codex (npm install -g @openai/codex)";
    const byName = `for the next run, write {"${role}": "claude"} or any other agent in longrun.config.json, or pass \`${role}\` to begin`;
    const yourself = role === "planner" ? " Or plan it yourself, with task_add." : "";
    return `There is no ${role}. To get one: ${mayDefault ? `${byDefault}; or, ` : ""}${byName}.${yourself}`;
  },
  "roles.no-answer": ({ why }: { why: Words | string }, say) =>
    `There was no answer (${say.text(why)}). Put that right, and ask again.`,
  "roles.nothing-to-score": () =>
    "That is the id of no task, so there is no diff to score. Give a task's id, or the work itself as `result`.",
  "roles.nothing-to-review": () => "There is no run to review. Give the work itself as `plan` and `results`.",
  "roles.bad-image": ({ path, problem }: { path: string; problem: Words }, say) =>
    `The image ${path} ${say.text(problem)}. Name another.`,
  "roles.has-plan": () => "The run has its plan. Add a task to it, or name a goal to plan apart from it.",
  "roles.has-tasks": () => "The run has tasks already. Add more to it, or name a goal to plan apart from it.",
  "roles.no-plan": ({ run, problem }: { run: string; problem: string }) =>
    `Run ${run} got no plan (${problem}). The run is kept: ask for the plan again, or add its tasks yourself.`,
  "roles.final-judge-not-asked": () => "The final judge did not approve (it was not asked)",
} satisfies Lines;
