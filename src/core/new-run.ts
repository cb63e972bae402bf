import type { Options } from "./options.js";
import { deliverableChecks, FORMAT_VERSION, runWideChecks } from "./queries.js";
import type { RunState } from "./state.js";
import type { Task, Usage } from "./task.js";
import type { TaskSpec } from "./task-spec.js";
import { languageOf, oneLine } from "./text.js";

export interface NewRun {
  runId: string;
  name: string;
  mission: string;
  options: Options;
  testCommand: string | null;
  projectCommands?: string[];
  branch: string | null;
  at: string;
}

const NAMING = {
  en: { overview: "overview.md", plan: "work-plan.md", sources: "source-appendix.md", summary: "final-summary.md" },
  zh: { overview: "任务总览.md", plan: "执行计划.md", sources: "来源附录.md", summary: "最终总结.md" },
};

const NO_USAGE: Usage = { sessions: 0, timeMs: 0, credits: null, costUsd: null, tokens: null };

export const NOT_VERIFIED: RunState["verification"] = { state: "pending", forced: false, checks: [] };

export function newRun({ runId, name, mission, options, testCommand, projectCommands, branch, at }: NewRun): RunState {
  const language = options.language ?? languageOf(mission);
  return {
    formatVersion: FORMAT_VERSION,
    runId,
    name,
    goal: goalOf(mission),
    profile: options.profile ?? "coding",
    mode: options.mode,
    naming: namingFor(language),
    createdAt: at,
    updatedAt: at,
    state: "running",
    phase: "explore",
    reason: null,
    driver: "supervisor",
    options,
    testCommand,
    projectCommands,
    branch,
    start: null,
    agreed: null,
    leftovers: null,
    moving: null,
    planning: { done: !options.plan, rejections: 0 },
    repairs: 0,
    progressed: false,
    completedWorkstreams: [],
    activeWorkstreams: [],
    deliverables: options.deliverables,
    artifacts: [],
    verification: NOT_VERIFIED,
    review: null,
    summary: null,
    pullRequest: null,
    recoveryState: {
      reconcile: null,
      waitUntil: null,
      waitingFor: null,
      holds: [],
      failures: 0,
      failingSince: null,
      lastBeat: null,
    },
    usage: NO_USAGE,
    models: {},
    selectedModel: "session-inherited",
    modelControlMode: "session-inherited",
    host: null,
    steering: [],
    drift: { warnings: [], inARow: 0 },
    journal: { entries: 0, bytes: 0 },
    tasks: [],
    notes: [],
    remarks: [],
    sources: [],
    checkpoints: [],
  };
}

/** The opening of a mission: its title, if it has one, and the text up to the next heading. */
function goalOf(mission: string): string {
  const [, title, rest = ""] = /^(?:#+ +(.*)\s*)?([^]*)/.exec(mission)!;
  const [text = ""] = rest.split(/^#{2,} /m, 1);
  return oneLine([title?.trim(), text.trim()].filter(Boolean).join(": "), 300);
}

export function namingFor(language: "en" | "zh"): RunState["naming"] {
  return { language, ...NAMING[language] };
}

export function newTask({ done, ...spec }: TaskSpec, origin: Task["origin"]): Task {
  const counters = { attempts: 0, retries: 0, iterations: 0, reopenings: 0, usage: NO_USAGE };
  const task: Task = { ...spec, state: "pending", origin, gates: [], ...counters };
  return done ? { ...task, state: "done", evidence: "imported" } : task;
}

export function taskSpec(id: string, title: string, rest: Partial<TaskSpec> = {}): TaskSpec {
  const empty = { criteria: [], dependsOn: [], checks: [], mayEdit: [], images: [] };
  return { id, title, ...empty, optional: false, done: false, ...rest };
}

/** `t4`, `repair-2`: the first of its kind that no task has. */
export function freshTaskId(tasks: { id: string }[], prefix: string, from = 1): string {
  const taken = new Set(tasks.map((task) => task.id));
  let number = from;
  while (taken.has(`${prefix}${number}`)) number += 1;
  return `${prefix}${number}`;
}

/** The one task of a run without a plan has the run's checks and deliverables, and follows when they change. */
export function withMissionTerms(state: RunState): RunState {
  const terms = { checks: runWideChecks(state).map((check) => check.name), gates: deliverableChecks(state) };
  const isBehind = ({ origin, checks, gates }: Task): boolean =>
    origin === "mission" && JSON.stringify([checks, gates]) !== JSON.stringify([terms.checks, terms.gates]);
  if (!state.tasks.some(isBehind)) return state;
  const tasks = state.tasks.map((task) => (isBehind(task) ? { ...task, ...terms, entry: undefined } : task));
  return { ...state, tasks };
}
