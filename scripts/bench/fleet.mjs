// `npm run bench -- fleet`. Needs `temporal` on the PATH, or TEMPORAL_BIN.
import { makeFleet, startTemporal } from "../../test/support/fleet.mjs";
import { gaps, inProject, median, ratio, runToEnd, taskFile } from "./measure.mjs";

const [TASKS, TASK_MS, WORKERS, SLOTS] = [64, 5000, 2, 8];
/** As the manual advises: with attempts waiting in the queue, a slot that is free starts on one at once. */
const JOBS = 12;

export async function fleet() {
  const server = await startTemporal();
  try {
    // One slot would take six minutes over them all, so its time for a task is taken from a few.
    const one = await timeRun(server, { tasks: 6, workers: 1, slots: 1, jobs: 1 });
    const many = await timeRun(server, { tasks: TASKS, workers: WORKERS, slots: SLOTS, jobs: JOBS });
    const figure = (name, value) => ({ name, value, target: "", holds: true });
    return [
      ratio("64 five-second tasks: one slot / eight", TASKS * one.gapMs, many.ms, 7, { atLeast: true }),
      figure("The same, were one slot to have no overhead", `${((TASKS * TASK_MS) / many.ms).toFixed(2)}×`),
      figure("Accepting one result of a fleet", `${acceptingMs(many.journal)} ms`),
    ];
  } finally {
    await server.remove();
  }
}

function timeRun(server, { tasks, workers, slots, jobs }) {
  return inProject({}, async (project) => {
    const machines = makeFleet(project, server);
    try {
      await Promise.all(
        Array.from({ length: workers }, (_, n) => machines.worker(`worker-${n}`, { jobs: slots / workers })),
      );
      const file = taskFile(project, tasks, (id) => `test -s ${id}.txt`);
      const agent = `cmd:date +%s%3N >> "$OUTSIDE/starts"; sleep ${TASK_MS / 1000}; echo x > $LONGRUN_TASK_ID.txt`;
      const ms = await runToEnd(project, "--tasks", file, "--agent", agent, "--jobs", String(jobs), ...machines.flags);
      return { ms, gapMs: median(gaps(project)), journal: project.journal() };
    } finally {
      await machines.remove();
    }
  });
}

/** The loop's own time for one result: from the later of its arrival and the loop's last step, to its acceptance. */
function acceptingMs(journal) {
  const arrived = new Map();
  const costs = [];
  let freeSince = 0;
  for (const { type, task, at } of journal) {
    const now = Date.parse(at);
    if (type === "task.submitted") arrived.set(task, now);
    if (type === "task.accepted") costs.push(now - Math.max(freeSince, arrived.get(task)));
    if (type === "task.accepted" || type === "session.started") freeSince = now;
  }
  return median(costs);
}
