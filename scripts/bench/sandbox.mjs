import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gaps, inProject, median, nodeAgent, runToEnd, taskFile } from "./measure.mjs";

const TASKS = 15;
const LIMIT_MS = 500;

/** The time from one session to the next, and how many programs LongRun starts in it: the session and its checks. */
const perTask = (flags) =>
  inProject({}, async (project) => {
    const tasks = taskFile(project, TASKS, (id) => `echo >> "$OUTSIDE/checks"; test -s ${id}.txt`);
    const agent = `cmd:echo s >> "$OUTSIDE/checks"; ${nodeAgent(project)}`;
    await runToEnd(project, "--tasks", tasks, "--agent", agent, ...flags(project));
    const checks = readFileSync(join(project.outside, "checks"), "utf8").split("s\n").slice(1, -1);
    return { ms: median(gaps(project)), programs: 1 + median(checks.map((lines) => lines.length)) };
  });

export async function sandbox() {
  const bare = await perTask(() => []);
  const boxed = await perTask(({ outside }) => ["--sandbox", "--allow-write", outside]);
  const added = (boxed.ms - bare.ms) / boxed.programs;
  const value = `${Math.round(added)} ms`;
  return [
    { name: "The sandbox adds to a session or a check", value, target: `≤ ${LIMIT_MS} ms`, holds: added <= LIMIT_MS },
  ];
}
