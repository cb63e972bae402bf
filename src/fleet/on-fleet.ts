import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { version } from "../../package.json";
import { LongRunError } from "../core/errors.js";
import { saidOf } from "../core/failure-fix.js";
import { liftsByItself } from "../core/limits.js";
import { FLEET_QUEUE } from "../core/queries.js";
import { remarkMade } from "../core/records.js";
import { words } from "../core/words/index.js";
import { gitOf, ownerOf } from "../engine/checkout.js";
import type { Attempt, AttemptOutcome, Place } from "../engine/places/place.js";
import { recordDenials } from "../engine/sites.js";
import { LOG_FILE } from "../roles/session.js";
import type { Run } from "../store/run.js";
import { withLock } from "../system/lock.js";
import { endStrays, follow } from "./follow.js";
import { later } from "./later.js";
import { isFleetAtWork, Link, patienceMs } from "./link.js";
import { notesNamedIn, writeNotes } from "./notes.js";
import { CUT_SHORT, type Job, type Parcel } from "./protocol.js";
import { Remote } from "./remote.js";
import { ANSWER_MS, causeOf, Server } from "./server.js";

/** An attempt that has outlived this many workers may be what ends them. */
const MOST_STARTS = 3;

/** Each attempt is a workflow that some worker takes. Its code goes out and comes back through the remote. */
export async function onFleet(run: Run): Promise<Place> {
  const { options } = run.state;
  const { allowWrite, allowRead, allowHost, allowEnv } = options;
  const server = new Server(options, run.folder.workspace.env);
  const remote = await Remote.of(gitOf(run), options.remote!);
  const [refs, theRemote] = [`refs/longrun/fleet/${ownerOf(run)}/`, words("fleet.remote", { url: remote.publicUrl })];
  const send = sender(run, remote, `${refs}start-${randomUUID().slice(0, 8)}`);
  const judged = limitsJudge(run);
  // Work that a stop brings back is still fetched, but a remote that hangs does not hold the stop up.
  const soonAfterHalt = later(run.signal, 2 * ANSWER_MS);
  const strays = server.ask(() => endStrays(run, server)).catch(() => {});

  async function attempt({ order, from, folder, signal }: Attempt): Promise<AttemptOutcome> {
    const link = new Link(run, server, order.task!);
    const [dir, prompt] = [join(run.folder.dir, folder), run.redact(order.prompt)];
    mkdirSync(dir, { recursive: true });
    writeFileSync(join(dir, "brief.md"), prompt);
    const start = await link.patiently(theRemote, () => send(from, prompt, soonAfterHalt));
    const job: Job = {
      version,
      sandbox: options.sandbox ? { sandbox: true, allowWrite, allowRead, allowHost, allowEnv } : undefined,
      order: { ...order, prompt, providers: undefined },
      remote: remote.publicUrl,
      start,
      resultRefs: `${refs}result-${link.workflowId.slice(-12)}-`,
      runDir: run.folder.dir,
      setup: options.setup,
      pr: options.pr,
      checkTimeoutMs: options.checkTimeout,
      backoffMs: options.backoff,
      // Only the supervisor knows whether the budget has room for one more session.
      mostStarts: options.maxSessions === undefined ? MOST_STARTS : 1,
    };
    const { worker, starts, outcome, result, setupFailure, denials } = await follow(link, job, signal);
    if (setupFailure) throw new LongRunError("bad-input", words("fleet.setup-failed", { failure: setupFailure }));
    if (denials?.length) await recordDenials(run, denials, order.task);
    if (!result) return { ...CUT_SHORT, tree: from };
    if (link.session?.where !== worker || starts > 1) await link.show({ where: worker, doing: undefined, starts });
    await link.patiently(theRemote, () => remote.fetch(result.ref, soonAfterHalt, start.commit));
    const { tree, message } = await remote.unwrap<Parcel>(result.commit);
    writeFileSync(join(dir, LOG_FILE), run.redact(message.log));
    writeNotes(run.folder.dir, JSON.parse(run.redact(JSON.stringify(message.notes))), "artifacts");
    return { ...judged(outcome), tree };
  }

  async function close(): Promise<void> {
    await strays;
    await server.connection.close();
    if (run.state.tasks.some((task) => task.session)) return;
    try {
      const signal = AbortSignal.timeout(run.signal.aborted ? ANSWER_MS : 10 * ANSWER_MS);
      const deletions = (await remote.list(refs, signal)).map(({ ref }) => `:${ref}`);
      if (deletions.length > 0) await remote.push(deletions, signal);
    } catch (error) {
      const said = words("fleet.refs-left", { refs, url: remote.publicUrl, cause: causeOf(error) });
      await run.record(remarkMade("notice", said));
    }
  }

  return { name: FLEET_QUEUE, attempt, close };
}

/** The trees that attempts start from form one line of commits, so that one push serves all that wait for it. */
function sender(run: Run, remote: Remote, ref: string) {
  const inTurn = <T>(step: string, work: () => Promise<T>): Promise<T> =>
    withLock(join(run.folder.workspace.privateDir, `fleet-${step}.lock`), work);
  let tip: { commit: string; holds: string; number: number } | undefined;
  let pushed = 0;
  return async (tree: string, brief: string, signal: AbortSignal): Promise<Job["start"]> => {
    const notes = notesNamedIn(brief, run.folder.dir);
    const holds = JSON.stringify([tree, notes]);
    const { commit, number } = await inTurn("commit", async () => {
      if (tip?.holds === holds) return tip;
      return (tip = { commit: await remote.wrap(tree, tip?.commit, notes), holds, number: (tip?.number ?? 0) + 1 });
    });
    await inTurn("push", async () => {
      const latest = tip!;
      if (pushed >= number) return;
      await remote.push([`${latest.commit}:${ref}`], signal);
      pushed = latest.number;
    });
    return { ref, commit, tree };
  };
}

/** A limited login rests only its worker. Once nothing but such failures has come back for long, it holds the run. */
function limitsJudge(run: Run): (outcome: AttemptOutcome) => AttemptOutcome {
  let failingSince: number | undefined;
  return (outcome) => {
    const { ending } = outcome;
    if (ending.kind !== "failed" || !ending.failure.worker) {
      failingSince = undefined;
      return outcome;
    }
    failingSince ??= run.clock.now();
    const { worker, ...failure } = ending.failure;
    const isForLong =
      run.clock.now() - failingSince >= (liftsByItself(failure) ? run.state.options.maxWait : patienceMs(run));
    if (!isForLong || isFleetAtWork(run, worker)) return outcome;
    return {
      ...outcome,
      ending: {
        kind: "failed",
        failure: { ...failure, ...words("failure.on-worker", { worker, why: saidOf(failure) }) },
      },
    };
  };
}
