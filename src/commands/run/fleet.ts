import { mkdirSync } from "node:fs";
import { LongRunError } from "../../core/errors.js";
import type { Options } from "../../core/options.js";
import type { Settings } from "../../core/settings.js";
import type { RunStatus } from "../../core/state.js";
import { type Words, words } from "../../core/words/index.js";
import { openRun, refuseAgents } from "../../engine/open.js";
import { parseSettings, sandboxOptions } from "./options.js";
import { stopRun } from "./stop.js";
import { sandboxProblem, unpackCopilot } from "../../engine/sandbox.js";
import { homeOf, type Workspace, workspaceAt } from "../../store/workspace.js";
import { Git } from "../../git/git.js";
import { requirePackages } from "../../fleet/packages.js";
import { Remote } from "../../fleet/remote.js";

// The fleet as the rest of LongRun sees it. Temporal's packages are loaded only for a run that has a server.

/** Throws unless the run's server and remote, if it has them, answer. */
export async function requireFleet(options: Options, { root, env, isRepository }: Workspace): Promise<void> {
  if (!options.temporal) return;
  requirePackages("supervisor");
  const { ANSWER_MS, Server } = await import("../../fleet/server.js");
  const remote = await Remote.of(new Git(root, env), options.remote!);
  const server = new Server(options, env);
  try {
    await Promise.all([server.require(), remote.require(isRepository, AbortSignal.timeout(ANSWER_MS))]);
  } finally {
    await server.connection.close();
  }
}

/** `stopRun`, and then the attempts on a fleet that no supervisor was there to stop. `resume` collects their work. */
export async function stopEverywhere(workspace: Workspace, wanted?: string): Promise<RunStatus> {
  const status = await stopRun(workspace, wanted);
  if (status.options.temporal && status.tasks.some((task) => task.session)) {
    requirePackages("supervisor");
    await (await import("../../fleet/follow.js")).cancelAll(await openRun(workspace, status.runId));
  }
  return status;
}

/** Makes this machine a worker until `stop` fires. */
export async function serveHere(
  settings: Settings,
  env: NodeJS.ProcessEnv,
  stop: AbortSignal,
  tell: (said: Words | string) => void,
): Promise<{ worker: string; attempts: number }> {
  refuseAgents({ env }, "serve a fleet");
  const { jobs = 1, ...server } = parseSettings(settings);
  if (!server.temporal) throw new LongRunError("bad-input", words("fleet.no-server"));
  requirePackages("worker");
  // A worker has no project, so only the user's own configuration counts.
  mkdirSync(homeOf(env), { recursive: true });
  const workspace = workspaceAt(homeOf(env), env);
  const sandbox = sandboxOptions(workspace, settings, process.cwd());
  await unpackCopilot(env);
  const problem = sandbox.sandbox && (await sandboxProblem(workspace));
  if (problem) throw new LongRunError("missing-prerequisite", words("sandbox.cannot-start", problem));
  return (await import("../../fleet/serve.js")).serve({ ...server, jobs, sandbox, env, stop, tell });
}
