import { once } from "node:events";
import { hostname } from "node:os";
import { fileURLToPath } from "node:url";
import { ApplicationFailure } from "@temporalio/activity";
import { DefaultLogger, NativeConnection, Runtime, Worker } from "@temporalio/worker";
import { version } from "../../package.json";
import type { AgentFailure } from "../core/session.js";
import { oneLine } from "../core/text.js";
import { localTime } from "../core/time.js";
import { type Words, words } from "../core/words/index.js";
import type { SandboxOptions } from "../engine/sandbox.js";
import { homeOf } from "../store/workspace.js";
import { systemClock } from "../system/clock.js";
import { reapOnDeath } from "../system/process.js";
import { Clones } from "./clones.js";
import { later } from "./later.js";
import { BEAT_MS, type Job, type JobResult, NOT_NOW } from "./protocol.js";
import { causeOf, Server, type ServerOptions } from "./server.js";
import { type Machine, work } from "./work.js";

// A container that is being stopped is commonly killed after ten seconds.
const FINISH_MS = 4_000;
const GIVE_UP_MS = 30_000;

export interface ServeRequest extends ServerOptions {
  jobs: number;
  sandbox: SandboxOptions;
  env: NodeJS.ProcessEnv;
  stop: AbortSignal;
  tell: (said: Words | string) => void;
}

/** Takes attempts from the queue until `stop` fires. Gives the worker's name, and how many it answered. */
export async function serve(request: ServeRequest): Promise<{ worker: string; attempts: number }> {
  const { jobs, sandbox, env, stop, tell } = request;
  const server = new Server(request, env);
  await server.require().finally(() => server.connection.close());
  // An agent has no business with the queue.
  const agentsEnv = Object.fromEntries(Object.entries(env).filter(([name]) => !name.startsWith("TEMPORAL_")));
  const [handBack, giveUp] = [later(stop, FINISH_MS), later(stop, GIVE_UP_MS)];
  const clones = await Clones.claim(homeOf(env), agentsEnv);
  const shift = new Shift({ name: `${process.pid}@${hostname()}`, clones, sandbox, handBack, giveUp }, stop, tell);
  const dismissReaper = reapOnDeath();

  const logger = new DefaultLogger("ERROR", ({ message }) => tell(`Temporal: ${oneLine(message, 300)}`));
  Runtime.install({ logger, shutdownSignals: [], telemetryOptions: { logging: { filter: "ERROR", forward: {} } } });
  const connection = await NativeConnection.connect(server.settings);
  const shared = { connection, namespace: server.namespace, taskQueue: server.queue, identity: shift.machine.name };
  // Workflows have a poller of their own, so that answers are passed on while this worker takes no work.
  const workflows = await Worker.create({
    ...shared,
    workflowsPath: fileURLToPath(new URL("fleet-workflow.mjs", import.meta.url)),
    // A cached workflow would wait for this worker after its death.
    maxCachedWorkflows: 0,
  });
  await workflows.runUntil(async () => {
    while (!stop.aborted) {
      const activities = await Worker.create({
        ...shared,
        activities: { attempt: (job: Job) => shift.take(job) },
        maxConcurrentActivityTaskExecutions: jobs,
        maxHeartbeatThrottleInterval: BEAT_MS,
        // When its agents end is for `handBack` to say.
        shutdownGraceTime: "20 days",
      });
      tell(words("fleet.serving", { worker: shift.machine.name, jobs, queue: server.queue, address: server.address }));
      await activities.runUntil(shift.begin());
      await systemClock.sleep(shift.restsUntil - Date.now(), stop);
    }
    // This may be the only worker there is to pass its last answers on.
    await systemClock.sleep(shift.answeredAt + BEAT_MS - Date.now());
  });
  await connection.close();
  dismissReaper();
  return { worker: shift.machine.name, attempts: shift.answered };
}

/** Whether this worker takes work: not once it is leaving, and not while its login is limited. */
class Shift {
  restsUntil = 0;
  answered = 0;
  answeredAt = 0;
  #restsInARow = 0;
  #over = new AbortController();

  constructor(
    readonly machine: Machine,
    readonly stop: AbortSignal,
    readonly tell: (said: Words | string) => void,
  ) {
    stop.addEventListener("abort", () => this.#over.abort());
  }

  /** Resolves when the worker is to stop polling. */
  async begin(): Promise<void> {
    this.#over = new AbortController();
    if (!this.stop.aborted) await once(this.#over.signal, "abort");
  }

  async take(job: Job): Promise<JobResult> {
    const { name } = this.machine;
    if (this.#over.signal.aborted) throw ApplicationFailure.retryable(`${name} takes no work now`, NOT_NOW);
    if (seriesOf(job.version) !== seriesOf(version))
      throw this.#refusal(words("fleet.other-version", { worker: name, own: version, wanted: job.version }));
    const attempt = `${job.order.runId} ${job.order.task}`;
    this.tell(words("fleet.took", { attempt }));
    const answer = await work(job, this.machine).catch((error) => {
      if (!(error instanceof ApplicationFailure))
        throw this.#refusal(words("fleet.could-not-work", { worker: name, url: job.remote, cause: causeOf(error) }));
      this.tell(error.message);
      throw error;
    });
    const { ending } = answer.outcome;
    this.tell(words("fleet.answered", { attempt, ending: ending.kind }));
    [this.answered, this.answeredAt] = [this.answered + 1, Date.now()];
    if (ending.kind === "failed" && ending.failure.worker === name) this.#rest(ending.failure, job.backoffMs);
    else if (ending.kind === "finished") this.#restsInARow = 0;
    return answer;
  }

  #rest({ resetAt = "", message, fix }: AgentFailure, backoffMs: number[]): void {
    // Sessions that meet one limit together are one step of the backoff.
    if (!this.#over.signal.aborted) this.#restsInARow += 1;
    const backoffEnd = Date.now() + (backoffMs[this.#restsInARow - 1] ?? backoffMs.at(-1)!);
    this.restsUntil = Math.max(this.restsUntil, Date.parse(resetAt) > Date.now() ? Date.parse(resetAt) : backoffEnd);
    const why = `${oneLine(message, 300)}${fix ? ` (${fix})` : ""}`;
    this.tell(words("fleet.resting", { until: localTime(this.restsUntil), why }));
    this.#over.abort();
  }

  /** It leaves the job to the other workers. */
  #refusal(said: Words): ApplicationFailure {
    this.tell(said);
    return ApplicationFailure.retryable(said.message);
  }
}

/** Versions work together when their first two numbers agree. */
function seriesOf(written: unknown): string {
  return String(written).split(".", 2).join(".");
}
