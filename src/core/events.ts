import type { CheckResult } from "./check.js";
import type { Options } from "./options.js";
import type { PullRequest } from "./pull-request.js";
import type { Ending, Role, Spend } from "./session.js";
import type { Checkpoint, Note, Reason, Remark, RunState, Source, TestBaseline } from "./state.js";
import type { Evidence, Refusal, Submission, Task, Verdict, Work } from "./task.js";
import type { TaskSpec } from "./task-spec.js";
import type { Words } from "./words/schema.js";

/** Everything that can happen to a run. The state is these, folded by `apply`. */
export type RunEvent = LifeEvent | TaskEvent | SessionEvent | RecordEvent;

/** A line of `journal.jsonl`. */
export type JournalEntry = RunEvent & { seq: number; at: string };

export type LifeEvent =
  | { type: "run.created"; goal: string }
  | { type: "run.explored"; tree: string; head: string | null; checks: CheckResult[] }
  | { type: "plan.rejected"; problem: string }
  | { type: "plan.accepted"; tasks: TaskSpec[]; profile?: RunState["profile"]; deliverables: string[] }
  /** `asked` is a person's `resume`, which gives blocked tasks and held agents another chance. */
  | { type: "run.resumed"; options: Options; branch: string | null; asked: boolean }
  /** With `checks`, the tree is the new agreed one. `recheck` names open tasks whose work may be there already. */
  | { type: "run.reconciled"; tree: string; checks?: CheckResult[]; recheck: string[] }
  /** With `act`, what is red reopens its task or becomes a repair task. */
  | { type: "run.verified"; tree: string; checks: CheckResult[]; act: boolean }
  | { type: "run.reviewed"; tree: string; approved: boolean; issues: string[] }
  | { type: "run.rewound"; checkpoint: string; saved: Rewindable; move: Work }
  | { type: "run.steered"; text: string; task?: string; now: boolean }
  | { type: "run.waiting"; until: string; why: string }
  | { type: "run.paused"; reason: Reason }
  | { type: "run.blocked"; reason: Reason }
  | { type: "run.completed"; forced: boolean };

/** What a rewind takes back. Failed approaches and spending stay. */
type Rewindable = Pick<RunState, "tasks" | "notes" | "agreed" | "planning" | "leftovers" | "deliverables" | "profile">;

export type TaskEvent =
  | { type: "tasks.added"; tasks: TaskSpec[]; origin: Task["origin"] }
  | { type: "tasks.entered"; tasks: string[]; tree?: string; checks: CheckResult[] }
  | { type: "task.edited"; task: string; changes: Partial<Omit<TaskSpec, "id" | "done">> }
  | { type: "task.dropped"; task: string }
  /** Taken up by hand. */
  | { type: "task.started"; task: string }
  | { type: "task.submitted"; task: string; submission: Submission; summary?: string }
  /** Work from elsewhere is being laid over `base` in the run's own tree. */
  | { type: "task.merged"; task: string; base: string; tree: string }
  | ({ type: "task.accepted"; task: string } & Acceptance)
  | { type: "task.refused"; task: string; refusal: Refusal; tree: string; fingerprint?: string; verdict?: Verdict }
  /** Not accepted, at no cost in retries. */
  | { type: "task.continued"; task: string; why: Continuation; tree: string; handover?: string }
  | { type: "task.blocked"; task: string; question: string; tree?: string }
  | { type: "task.reopened"; task: string; why: string; gone: boolean }
  /** Its leftovers were taken out of the tree. */
  | { type: "task.set-aside"; task: string }
  | { type: "tasks.committed"; tasks: string[]; commit: string };

export type Continuation = "partial" | "interrupted" | "limited" | "recheck" | "conflict" | "reminded";

interface Acceptance {
  evidence: Evidence;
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

export type SessionEvent =
  | { type: "models.listed"; models: Record<string, string[]> }
  | ({ type: "model.switched"; why: string } & Who)
  /** `log` is the session's raw output, from the run folder. A worker's has `base` and `where`. */
  | ({ type: "session.started"; role: Role; task?: string; log: string; base?: string; where?: string } & Who)
  | { type: "session.placed"; task: string; where: string; doing?: string; starts?: number }
  /** The one session of `--single-session` asks for this task to be accepted, or has its answer and goes on with it. */
  | { type: "session.moved"; task: string; asks: boolean; summary?: string }
  | ({ type: "session.ended"; role: Role; task?: string; ending: Ending; spend: Spend; timeMs: number } & Who);

export type RecordEvent =
  | { type: "checkpoint.saved"; checkpoint: Checkpoint }
  | { type: "tree.moving"; move: Work }
  | { type: "tree.moved" }
  | { type: "tree.applied"; tree: string }
  | { type: "note.added"; note: Omit<Note, "id" | "at" | "supersededBy">; supersedes?: string }
  | { type: "drift.checked"; findings: string[]; task?: string }
  | { type: "remark.made"; remark: Remark }
  | { type: "documents.listed"; sources: Source[]; artifacts: string[] }
  | { type: "summary.written"; summary: string }
  | { type: "host.bound"; session: string }
  | { type: "host.sent-back" }
  | ({ type: "pr.prepared" } & Partial<Pick<RunState, "ownBranch" | "projectCommands">>)
  | ({ type: "pr.advanced"; pullRequest: PullRequest } & Words)
  /** Someone else's push, or a revert, has changed the files and with them the test baseline. */
  | { type: "pr.rebased"; tree: string };
