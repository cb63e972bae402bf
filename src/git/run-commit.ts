import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { LongRunError } from "../core/errors.js";
import type { Refusal } from "../core/task.js";
import { oneLine } from "../core/text.js";
import { formatDuration } from "../core/time.js";
import { words } from "../core/words/index.js";
import type { Workspace } from "../store/workspace.js";
import { boundedText } from "../system/capped-log.js";
import { readIfThere } from "../system/files.js";
import type { ProcessRequest } from "../system/process-request.js";
import { runCommit as runWithHooks } from "../system/sandbox/commit-hooks.js";
import { copyIndex, gitProgram, privateGit, withoutInherited } from "./git.js";

export type CommitLimits = Required<Pick<ProcessRequest, "owner" | "signal" | "timeoutMs">> &
  Pick<ProcessRequest, "sandbox">;

/** Through an index of its own, as `git commit -- PATHS` does, so hooks see what is being committed. */
export async function runCommit(
  { root, gitDir, privateDir, env }: Workspace,
  limits: CommitLimits,
  tree: string,
  message: string,
): Promise<Refusal | undefined> {
  const theirs = join(gitDir, "index");
  const [index, trace] = [join(privateDir, "commit-index"), join(privateDir, "commit-trace")];
  for (const path of [index, `${index}.lock`, trace]) rmSync(path, { force: true });
  // The copy spares git reading every file.
  if (existsSync(theirs)) copyIndex(theirs, index);
  await privateGit(root, gitDir, env).run(["read-tree", "-i", "--reset", tree], { env: { GIT_INDEX_FILE: index } });
  const output = boundedText(100_000, env);
  const { ending, exitCode } = await runWithHooks({
    command: gitProgram(root, env),
    // Whatever a command leaves running is ended, and that must not hit git's housekeeping half-way.
    args: ["-c", "gc.auto=0", "-c", "maintenance.auto=false", "commit", "--quiet", "--cleanup=whitespace", "--file=-"],
    input: message.replaceAll("\0", ""),
    cwd: root,
    env: { ...withoutInherited(env), GIT_INDEX_FILE: index, GIT_TRACE2_EVENT: trace },
    ...limits,
    onStdout: output.write,
    onStderr: output.write,
  });
  const events = readIfThere(trace) ?? "";
  rmSync(trace, { force: true });
  if (exitCode === 0) return undefined;
  limits.signal.throwIfAborted();
  const detail = output.text().trim().split("\n").slice(-20).join("\n").slice(-2_000);
  if (exitCode === 128)
    throw new LongRunError("missing-prerequisite", words("git.cannot-commit", { cause: oneLine(detail, 400) }));
  if (ending !== "timed-out") return { kind: "commit", ...words("git.hook-refused"), detail };
  const [child, after] = [lastChildIn(events), formatDuration(limits.timeoutMs)];
  // This hook runs when the commit has been made.
  if (child?.hook_name === "post-commit") return undefined;
  // In a sandbox the hooks run first, and leave no trace.
  if (child?.hook_name || events === "") return { kind: "commit", ...words("git.hook-timed-out", { after }), detail };
  throw new LongRunError(
    "missing-prerequisite",
    words("git.commit-hangs", { after, program: child?.argv[0] ?? "git" }),
  );
}

/** What git started last, by its Trace2 events. A git inside a hook writes there too, under a longer `sid`. */
function lastChildIn(trace: string): { hook_name?: string; argv: string[] } | undefined {
  const events = trace
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
  return events.findLast(({ event, sid }) => event === "child_start" && sid === events[0].sid);
}
