import { claim } from "../claim.js";
import { perform } from "../step.js";
import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { quote } from "shell-quote";
import type { Place } from "./place.js";
import { holdSession } from "../../roles/session.js";
import { siteFor } from "../sites.js";
import { readyTasks, taskOf } from "../../core/queries.js";
import type { Run } from "../../store/run.js";
import { systemClock } from "../../system/clock.js";
import { checkoutOf } from "../checkout.js";

const LOOK_EVERY_MS = 50;

/**
 * One session in the run's own files, for all of its tasks. Its `longrun task done` only asks: the checks and the
 * judge run here, in the supervisor, so that nothing in the agent's shell has a say in them.
 */
export function inSingleSession(run: Run): Place {
  return {
    name: "workspace",
    async attempt({ order, folder, signal }) {
      const over = new AbortController();
      const site = siteFor(run, order, checkoutOf(run).dir, folder, AbortSignal.any([signal, over.signal]));
      const env = withCommand(run, site.env);
      const session = holdSession(order, { ...site, env }).finally(() => over.abort());
      const answering = answerUntil(run, over.signal).finally(() => over.abort());
      await Promise.allSettled([session, answering]);
      // A stop in mid-check is no fault, and the session's spending is still to be recorded.
      if (!run.signal.aborted) await answering;
      return session;
    },
    close: async () => {},
  };
}

async function answerUntil(run: Run, over: AbortSignal): Promise<void> {
  for (let isLast = false; !isLast; await systemClock.sleep(LOOK_EVERY_MS, over)) {
    isLast = over.aborted;
    const asked = (await run.refresh()).tasks.find((task) => task.session?.asks);
    if (asked) await answer(run, asked.id);
    if (run.state.mode === "checkpoint-and-stop" && run.state.progressed) return;
  }
}

async function answer(run: Run, id: string): Promise<void> {
  await claim(run, id, { outcome: "done" });
  const next = readyTasks(run.state)[0];
  const task = taskOf(run.state, id);
  if (next && task?.state === "blocked" && task.openWork) await perform(run, { type: "set-aside", task: id });
  if (task) await run.record({ type: "session.moved", task: next?.id ?? id, asks: false });
}

/** This very LongRun, however it was installed. A login shell may reset PATH, so it has a variable too. */
function withCommand(run: Run, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const dir = join(run.folder.workspace.privateDir, "bin");
  const entry = fileURLToPath(new URL("longrun.js", import.meta.url));
  mkdirSync(dir, { recursive: true });
  writeFileSync(join(dir, "longrun"), `#!/bin/sh\nexec ${quote([process.execPath, entry])} "$@"\n`, { mode: 0o755 });
  return { ...env, PATH: [dir, env.PATH].filter(Boolean).join(delimiter), LONGRUN_COMMAND: join(dir, "longrun") };
}
