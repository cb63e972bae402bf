import type { CheckResult } from "./check.js";
import type { Options } from "./options.js";
import type { PullRequest } from "./pull-request.js";
import type { Ending, Role, Spend } from "./session.js";
import type { Checkpoint, Note, Reason, Remark, RunState, Source, TestBaseline } from "./state.js";
import type { Evidence, OpenWork, Proof, Refusal, Submission, Task, Verdict, Work } from "./task.js";
import type { TaskSpec } from "./task-spec.js";
import type { Words } from "./words/schema.js";

/** Everything that can happen to a run. The state is these, folded by `apply`. */
export type RunEvent = LifeEvent | PlanEvent | TaskEvent | SessionEvent | RecordEvent;

/** A line of `journal.jsonl`. */
export type JournalEntry = RunEvent & { seq: number; at: string };

export type LifeEvent =
  | { type: "run.created"; goal: string }
  | { type: "run.explored"; tree: string; head: string | null; checks: CheckResult[] }
  /** `asked` is a person's `resume`, which gives blocked tasks and held agents another chance. */
  | { type: "run.resumed"; options: Options; branch: string | null; asked: boolean }
  /**
   * The files are now `tree`. With `agreed`, the user's edits have been taken in, and what remains is open work.
   * `recheck` names open tasks whose work may be there already.
   */
  | { type: "run.reconciled"; tree: string; agreed?: Agreed; recheck: string[] }
  /** With `act`, what is red reopens its task or becomes a repair task. */
  | { type: "run.verified"; tree: string; checks: CheckResult[]; act: boolean }
  | { type: "run.reviewed"; tree: string; approved: boolean; issues: string[] }
  | { type: "run.rewound"; checkpoint: string; saved: Rewindable; move: Work }
  | { type: "run.steered"; text: string; task?: string; now: boolean }
  | { type: "run.waiting"; until: string; why: string; said?: Words }
  | { type: "run.paused"; reason: Reason }
  | { type: "run.blocked"; reason: Reason }
  | { type: "run.completed"; forced: boolean };

/** What a rewind takes back. Failed approaches and spending stay. */
export type Rewindable = Pick<RunState, "tasks" | "notes" | "agreed" | "planning" | "deliverables" | "profile">;

type Agreed = NonNullable<RunState["agreed"]>;

/** `heard` is how much of the user's steering the planner was given. */
interface PlannersAnswer {
  tasks: TaskSpec[];
  heard?: number;
  questions?: string[];
  assumptions?: string[];
}

export type PlanEvent =
  | { type: "plan.rejected"; problem: string; said?: Words }
  | ({ type: "plan.accepted"; profile?: RunState["profile"]; deliverables: string[] } & PlannersAnswer)
  | { type: "plan.requested" }
  /** These take the place of the open tasks. Without `heard`, they are the user's own. */
  | ({ type: "plan.revised"; why: Words; stuck?: string } & PlannersAnswer)
  /** The planner has no other way for a stuck task, or none that it may take. */
  | { type: "plan.kept"; task: string; question?: Words };

export type TaskEvent =
  | { type: "tasks.added"; tasks: TaskSpec[]; origin: Task["origin"] }
  | { type: "tasks.entered"; tasks: string[]; tree?: string; checks: CheckResult[] }
  | { type: "task.edited"; task: string; changes: Partial<Omit<TaskSpec, "id" | "done">> }
  | { type: "task.dropped"; task: string }
  /** Taken up by hand. */
  | { type: "task.started"; task: string }
  | { type: "task.submitted"; task: string; submission: Submission; work?: OpenWork; summary?: string }
  /** Its open work is, or is about to be, in the run's own files. */
  | { type: "task.merged"; task: string; base: string; tree: string }
  | ({ type: "task.accepted"; task: string } & Acceptance)
  /** With `blocks`, only the user can settle it. */
  | ({ type: "task.refused"; refusal: Refusal; tree: string; verdict?: Verdict; blocks?: boolean } & Unaccepted)
  /** Not accepted, at no cost in retries. */
  | ({ type: "task.continued"; why: Continuation; tree: string } & Unaccepted & Progress)
  | ({ type: "task.blocked"; question: string; tree?: string } & Unaccepted)
  | { type: "task.reopened"; task: string; why: string; said?: Words; gone: boolean }
  | { type: "task.rejected"; task: string; why: string }
  /** A rejected task's changes are out of the files, unless `stays` says why not. */
  | { type: "task.taken-out"; task: string; agreed?: Agreed; stays?: Words }
  /** Its open work is out of the files, and has been named to the user. */
  | { type: "task.set-aside"; task: string }
  | { type: "tasks.committed"; tasks: string[]; commit: string };

type Continuation = "partial" | "progress" | "interrupted" | "limited" | "recheck" | "conflict";

export type Unaccepted = { task: string } & Pick<Task, "doubted" | "approvable" | "changedTests">;

interface Progress {
  handover?: string;
  refusal?: Refusal;
  failing?: CheckResult[];
}

interface Acceptance {
  evidence: Evidence;
  proof?: Proof;
  changedTests?: Task["changedTests"];
  work: Work & { files: string[] };
  /** The run-wide checks on the accepted tree. */
  checks: CheckResult[];
  yardstick: TestBaseline;
  ownTests: string[];
  allowedEdits: string[];
  editedTests: string[];
  verdict?: Verdict;
  commit?: string;
}

export interface Who {
  agent: string;
  model?: string;
}

/** A worker starts on `from`, which is `base` with the task's open work. */
interface AttemptStart {
  base: string;
  from: string;
  where: string;
}

export type SessionEvent =
  | { type: "models.listed"; models: Record<string, string[]> }
  | ({ type: "model.switched"; why: string; said?: Words } & Who)
  /** `log` is the session's raw output, from the run folder. */
  | ({ type: "session.started"; role: Role; task?: string; log: string } & Who & Partial<AttemptStart>)
  | { type: "session.placed"; task: string; where: string; doing?: string; starts?: number }
  /** The one session of `--single-session` asks for this task to be accepted, or has its answer and goes on with it. */
  | { type: "session.moved"; task: string; asks: boolean; summary?: string }
  | ({ type: "session.ended"; role: Role; task?: string; ending: Ending; spend: Spend; timeMs: number } & Who);

export type RecordEvent =
  | { type: "checkpoint.saved"; checkpoint: Checkpoint }
  | { type: "tree.moving"; move: Work }
  | { type: "tree.moved" }
  | { type: "tree.applied"; tree: string }
  /** All the accepted work now has its commits. */
  | { type: "tree.committed" }
  | { type: "note.added"; note: Omit<Note, "id" | "at" | "supersededBy">; supersedes?: string }
  | { type: "drift.checked"; findings: string[]; task?: string; said?: Words[] }
  | { type: "remark.made"; remark: Remark }
  | { type: "documents.listed"; sources: Source[]; artifacts: string[] }
  | { type: "summary.written"; summary: string }
  | { type: "host.bound"; session: string }
  | { type: "host.sent-back" }
  | ({ type: "pr.prepared" } & Partial<Pick<RunState, "ownBranch" | "projectCommands">>)
  | ({ type: "pr.advanced"; pullRequest: PullRequest } & Words)
  /** Someone else's push, or a revert, has changed the files and with them the test baseline. */
  | { type: "pr.rebased"; tree: string };
