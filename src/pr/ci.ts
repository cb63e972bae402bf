import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { remainingBudget } from "../core/budget.js";
import { freshTaskId, taskSpec } from "../core/new-run.js";
import type { Unrepaired } from "../core/pull-request.js";
import { aboutUnrepaired, limitOnRepairs } from "../core/pull-request-rules.js";
import { remarkMade } from "../core/records.js";
import { oneLine } from "../core/text.js";
import { words } from "../core/words/index.js";
import { gitOf } from "../engine/checkout.js";
import template from "../roles/prompts/ci-repair.md?raw";
import { render } from "../roles/render.js";
import type { Run } from "../store/run.js";
import { failedSteps, linesOf } from "./ci-log.js";
import { isRed, isRunning, type Job, readJobs, readLog } from "./github/ci.js";
import type { GitHub } from "./github/client.js";
import type { PullRequest as Snapshot } from "./github/snapshot.js";
import { interruption, poll } from "./github/wait.js";
import { advance, inRound, moveOn, pullOf, sayIn } from "./progress.js";

/** After a push, GitHub lists no job for a while. This many looks are given to the first one. */
const LOOKS_FOR_A_START = 4;
/** The jobs of a matrix mostly fail alike. The others are repaired in a later round, if they are still red. */
const MOST_LOGS = 5;
const MOST_KEPT_OF_A_LOG = 2_000_000;

interface Log {
  job: string;
  text: string;
}

/** Waits until every job of the head has ended, or `--check-timeout` has passed. Nothing, if the budget ran out first. */
export async function waitForCi(run: Run, github: GitHub, now: Snapshot): Promise<Snapshot | undefined> {
  const { ref, head } = pullOf(run);
  const { checkTimeout, reviewPoll: pollMs } = run.state.options;
  let looksLeft = (await mayYetStart(run, github, now)) ? LOOKS_FOR_A_START : 0;
  const isOver = (pr: Snapshot): true | undefined => {
    if (interruption(pr, { headOid: head, previousOid: now.headOid })) return true;
    if (pr.headOid !== head) return undefined;
    if (isRunning(pr.jobs)) looksLeft = 0;
    return (!isRunning(pr.jobs) && looksLeft-- <= 0) || undefined;
  };
  if (isOver(now)) return now;
  await advance(run, words("pr.ci.waiting", { head: head.slice(0, 7) }));
  const timeoutMs = Math.min(checkTimeout, remainingBudget(run.state).timeMs ?? Infinity);
  const { result, pr } = await poll(github, ref, { timeoutMs, pollMs }, isOver);
  return result || timeoutMs === checkTimeout ? pr : undefined;
}

/** Makes one task of the head's red jobs, as a round of its own. Those that it does not take on are reported. */
export async function startRepair(run: Run, github: GitHub, pr: Snapshot): Promise<boolean> {
  const { head, repairs = 0, unrepaired = [] } = pullOf(run);
  const known = unrepaired.filter((one) => one.head === head);
  const red = pr.jobs.filter((job) => isRed(job) && !known.some((one) => one.job === nameOf(job)));
  if (pr.headOid !== head || red.length === 0) return false;

  const { logs, left } = await sortOut(run, github, pr, red);
  const remarks = aboutUnrepaired(left).map((said) => remarkMade("notice", said));
  const reported = { unrepaired: [...known, ...left] };
  if (logs.length === 0) {
    await moveOn(run, reported, ...remarks);
    return false;
  }
  const jobs = logs.map(({ job }) => job);
  const id = freshTaskId(run.state.tasks, "ci-");
  const task = taskSpec(id, sayIn(run)("pr.ci.task", { jobs }), { details: detailsOf(run, id, logs) });
  await advance(
    run,
    inRound(run, words("pr.round.repairing", { jobs })),
    { ...reported, step: "push", repair: { task: id, jobs }, repairs: repairs + 1 },
    { type: "tasks.added", tasks: [task], origin: "finding" },
    ...remarks,
  );
  return true;
}

/** A cut can miss the cause, so the worker is also told where the whole log is. */
function detailsOf({ folder }: Run, task: string, logs: Log[]): string {
  const dir = join(folder.dir, "ci-logs");
  mkdirSync(dir, { recursive: true });
  const material = logs.map(({ job, text }, index) => {
    const path = join(dir, `${task}.${index + 1}.log`);
    writeFileSync(path, linesOf(text).join("\n").slice(-MOST_KEPT_OF_A_LOG));
    return { heading: `The log of ${job}, cut from ${path}`, text: failedSteps(text) };
  });
  return render(template, { material });
}

async function sortOut(run: Run, github: GitHub, pr: Snapshot, red: Job[]) {
  const limit = limitOnRepairs(pullOf(run), run.state.options);
  const onBase = (await readJobs(github, pr.ref, pr.baseRefOid)).filter(({ result }) => result === "failed");
  const [logs, left]: [Log[], Unrepaired[]] = [[], []];
  for (const one of red) {
    const [job, head] = [nameOf(one), pr.headOid];
    const isOld = onBase.some(({ name, workflow }) => name === one.name && workflow === one.workflow);
    const why = isOld ? "red-on-base" : one.result === "not-run" ? "not-run" : limit;
    if (why) left.push({ head, job, why });
    else if (logs.length < MOST_LOGS && !logs.some((log) => log.job === job)) {
      const text = run.redact(await readLog(github, pr.ref, one));
      if (text.trim()) logs.push({ job, text });
      else left.push({ head, job, why: "no-log" });
    }
  }
  // When one job of a matrix fails, GitHub cancels the others. That is no news.
  return { logs, left: left.filter(({ why }) => why !== "not-run" || logs.length === 0) };
}

/** We have only just pushed the head, and the repository has CI. A review takes long enough for any job to show. */
async function mayYetStart(run: Run, github: GitHub, pr: Snapshot): Promise<boolean> {
  const { head, firstHead } = pullOf(run);
  const isOurs = head !== firstHead || run.state.ownBranch !== undefined;
  if (!isOurs || pr.copilotReviews.some(({ commitOid }) => commitOid === head)) return false;
  if (pr.jobs.length > 0 || (await gitOf(run).run(["ls-tree", head, "--", ".github/workflows"])) !== "") return true;
  return (await readJobs(github, pr.ref, pr.baseRefOid)).length > 0;
}

function nameOf({ name, workflow }: Job): string {
  return oneLine(workflow ? `${workflow} / ${name}` : name, 100);
}
