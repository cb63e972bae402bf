import {
  ApplicationFailure,
  defaultPayloadConverter,
  WorkflowExecutionAlreadyStartedError,
  type WorkflowExecutionDescription,
  WorkflowFailedError,
  type WorkflowHandle,
  WorkflowNotFoundError,
} from "@temporalio/client";
import { LongRunError } from "../core/errors.js";
import { FLEET_QUEUE } from "../core/queries.js";
import { formatDuration } from "../core/time.js";
import { words } from "../core/words/index.js";
import { ownerOf } from "../engine/checkout.js";
import { Halt } from "../engine/halt.js";
import type { Run } from "../store/run.js";
import { isFleetAtWork, type Link, LOST, lost, patienceMs, workflowIdOf } from "./link.js";
import { CUT_SHORT, type Job, type JobResult, NOT_NOW, type Progress, SETUP_FAILED, WORKFLOW } from "./protocol.js";
import { causeOf, Server } from "./server.js";

const LOOK_EVERY_MS = 2_000;
/** After this long in the queue, the state says why. */
const UNTAKEN_MS = 1_500;
const HAND_BACK_MS = 7_000;
const STARTED = 2;
const UNANSWERED: JobResult = { worker: FLEET_QUEUE, starts: 0, outcome: CUT_SHORT };

/** Posts the job, unless an earlier supervisor has, and watches it until it is answered or called back. */
export async function follow(link: Link, job: Job, recall: AbortSignal): Promise<JobResult> {
  const { run, server, workflowId } = link;
  const posting = {
    workflowId,
    taskQueue: server.queue,
    args: [job],
    workflowIdReusePolicy: "REJECT_DUPLICATE" as const,
  };
  await link.ask(() =>
    server.client.workflow.start(WORKFLOW, posting).catch(but(WorkflowExecutionAlreadyStartedError)),
  );
  const handle = server.client.workflow.getHandle(workflowId);
  const show = watcher(link);
  const over = new AbortController();
  let answer: JobResult | undefined;
  // The long poll only makes the answer prompt. When it breaks, the looks below still see the end.
  server.connection
    .withAbortSignal(over.signal, () => answerOf(handle))
    .then((given) => (answer = given))
    .then(
      () => over.abort(),
      () => {},
    );
  const news = AbortSignal.any([over.signal, recall]);
  try {
    for (;;) {
      await run.clock.sleep(LOOK_EVERY_MS, news);
      if (answer) return answer;
      if (recall.aborted) return await callBack(link, handle);
      const seen = await link.ask(() => handle.describe().catch(but(WorkflowNotFoundError)));
      if (seen?.status.name !== "RUNNING") return await link.ask(() => answerOf(handle));
      await show(seen);
    }
  } finally {
    over.abort();
  }
}

/** Asks the workers to end the run's attempts, without waiting for them. */
export async function cancelAll(run: Run): Promise<void> {
  const server = new Server(run.state.options, run.folder.workspace.env);
  const cancel = (id: string): Promise<unknown> =>
    server.ask(() => server.client.workflow.getHandle(id).cancel().catch(but(WorkflowNotFoundError)));
  try {
    await Promise.all(idsInFlight(run).map(cancel));
  } catch (error) {
    throw new LongRunError(
      "missing-prerequisite",
      words("fleet.not-stopped", { address: server.address, cause: causeOf(error) }),
    );
  } finally {
    await server.connection.close();
  }
}

/** Ends the attempts of tasks that were dropped, rewound or done by hand while no supervisor watched. */
export async function endStrays(run: Run, { client }: Server): Promise<void> {
  const query = `WorkflowId STARTS_WITH "longrun-${ownerOf(run)}-" AND ExecutionStatus = "Running"`;
  for await (const { workflowId } of client.workflow.list({ query })) {
    if (idsInFlight(run).includes(workflowId)) continue;
    await client.workflow.getHandle(workflowId).terminate().catch(but(WorkflowNotFoundError));
  }
}

function idsInFlight(run: Run): string[] {
  return run.state.tasks.flatMap((task) => (task.session ? workflowIdOf(run, task) : []));
}

/** A workflow that was cancelled, terminated or forgotten is an attempt cut short. */
async function answerOf(handle: WorkflowHandle): Promise<JobResult> {
  try {
    return await handle.result();
  } catch (error) {
    if (!(error instanceof WorkflowFailedError || error instanceof WorkflowNotFoundError)) throw error;
    const failure = (error.cause as Error | undefined)?.cause;
    const isSetup = failure instanceof ApplicationFailure && failure.type === SETUP_FAILED;
    return isSetup ? { ...UNANSWERED, setupFailure: failure.message } : UNANSWERED;
  }
}

async function callBack(link: Link, handle: WorkflowHandle): Promise<JobResult> {
  const why = link.run.signal.reason;
  if (why instanceof Halt && why.reason.code === LOST) throw why;
  const gone = but(WorkflowNotFoundError);
  const seen = await link.ask(() => handle.describe().catch(gone));
  if (seen?.status.name !== "RUNNING") return link.ask(() => answerOf(handle));
  if (seen.raw.pendingActivities?.[0]?.state === STARTED || link.session?.where !== FLEET_QUEUE) {
    await link.ask(() => handle.cancel().catch(gone));
    const answer = await link.server.ask(() => answerOf(handle), HAND_BACK_MS).catch(() => undefined);
    if (answer) return answer;
  }
  // Unlike a cancellation, this needs no worker.
  await link.ask(() => handle.terminate().catch(gone));
  return UNANSWERED;
}

/** Turns each look at the workflow into state and activity, and pauses the run if no worker takes it for too long. */
function watcher(link: Link): (seen: WorkflowExecutionDescription) => Promise<void> {
  const { run, server, task } = link;
  let heldAt = run.clock.now();
  let heard = { take: 0, actions: 0 };
  return async ({ raw }) => {
    const [activity] = raw.pendingActivities ?? [];
    const [payload] = activity?.heartbeatDetails?.payloads ?? [];
    const beat = payload && defaultPayloadConverter.fromPayload<Progress>(payload);
    if (activity?.state === STARTED && beat && beat.take === activity.attempt) {
      const unheard = beat.actions - (beat.take === heard.take ? heard.actions : 0);
      for (const action of unheard > 0 ? beat.recent.slice(-unheard) : [])
        run.logActivity({ role: "worker", task, ...action });
      heard = beat;
      if (!beat.stuck) heldAt = run.clock.now();
      else if (run.clock.now() - heldAt >= patienceMs(run))
        throw lost(run, words("fleet.remote-of-worker", { worker: beat.worker }), beat.stuck);
      return link.show({ where: beat.worker, doing: beat.doing, starts: Math.max(1, beat.starts) });
    }
    const waitedMs = run.clock.now() - heldAt;
    if (waitedMs < UNTAKEN_MS) return;
    if (isFleetAtWork(run, link.session?.where)) {
      heldAt = run.clock.now();
      return link.show({ where: FLEET_QUEUE, doing: undefined });
    }
    const failure = activity?.lastFailure;
    const refusal =
      failure?.applicationFailureInfo && failure.applicationFailureInfo.type !== NOT_NOW && failure.message;
    const { maxWait } = run.state.options;
    const limitMs = refusal ? Math.min(patienceMs(run), maxWait) : maxWait;
    // A worker schedules the activity even when it has no slot for it, so a job without one has met no worker at all.
    const unpolled = words(activity ? "fleet.all-busy" : "fleet.no-worker", {
      queue: server.queue,
      address: server.address,
    });
    const doing = refusal ? { message: refusal } : unpolled;
    await link.show({ where: FLEET_QUEUE, doing });
    if (waitedMs < limitMs) return;
    const about = { task, waited: formatDuration(limitMs), why: doing, isRefused: Boolean(refusal) };
    throw new Halt({ code: LOST, ...words("fleet.untaken", about) });
  };
}

/** Catches one kind of error only. */
function but(kind: abstract new (...args: never[]) => Error): (error: unknown) => undefined {
  return (error) => {
    if (!(error instanceof kind)) throw error;
  };
}
