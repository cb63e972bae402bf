// `npm run bench -- fleet`, or this file alone after a build. Needs `temporal` on the PATH, or TEMPORAL_BIN.
import { makeFleet, startTemporal } from "../../test/support/fleet.mjs";
import { inProject, median, ratio, runToEnd, taskFile } from "./measure.mjs";

const [TASKS, TASK_SECONDS, WORKERS, SLOTS] = [64, 5, 2, 8];

/** The speed-up is against the tasks' own time, which no run with one job can beat. */
export async function fleet() {
  const server = await startTemporal();
  return inProject({}, async (project) => {
    const workers = makeFleet(project, server);
    try {
      await Promise.all(
        Array.from({ length: WORKERS }, (_, n) => workers.worker(`worker-${n}`, { jobs: SLOTS / WORKERS })),
      );
      const tasks = taskFile(project, TASKS, (id) => `test -s ${id}.txt`);
      const agent = `cmd:sleep ${TASK_SECONDS}; echo x > $LONGRUN_TASK_ID.txt`;
      const ms = await runToEnd(project, "--tasks", tasks, "--agent", agent, "--jobs", String(SLOTS), ...workers.flags);
      return [
        ratio("64 five-second tasks / eight slots, two workers", TASKS * TASK_SECONDS * 1000, ms, 7, { atLeast: true }),
        {
          name: "Accepting one result of a fleet",
          value: `${acceptingMs(project.journal())} ms`,
          target: "",
          holds: true,
        },
      ];
    } finally {
      await workers.remove();
    }
  }).finally(server.remove);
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

if (process.argv[1] === import.meta.filename) {
  for (const { name, value, target, holds } of await fleet()) {
    console.log(`${holds ? "ok    " : "MISSED"}  ${name}  ${target}  ${value}`);
    if (!holds) process.exitCode = 1;
  }
}
