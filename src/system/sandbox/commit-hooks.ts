import { copyFileSync, lstatSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { runProcess } from "../process.js";
import type { ProcessRequest, ProcessResult } from "../process-request.js";
import { alsoWriting } from "./sandbox.js";

/** Hooks may stage files, so they get an index and a place for new objects of their own. */
const HOOKS = `
unset GIT_TRACE2_EVENT
GIT_ALTERNATE_OBJECT_DIRECTORIES=$(git rev-parse --path-format=absolute --git-path objects) || exit 128
export GIT_ALTERNATE_OBJECT_DIRECTORIES GIT_OBJECT_DIRECTORY="$1/objects" GIT_INDEX_FILE="$1/index" GIT_EDITOR=:
git hook run --ignore-missing pre-commit &&
git hook run --ignore-missing prepare-commit-msg -- "$1/message" message &&
git hook run --ignore-missing commit-msg -- "$1/message" || exit 1`;

/**
 * Runs a `git commit` whose message is its input. A commit writes to `.git` and a hook must not, so with a sandbox
 * the hooks run inside it first, and the commit is then made with none.
 */
export async function runCommit(request: ProcessRequest & { input: string }): Promise<ProcessResult> {
  if (!request.sandbox) return runProcess(request);
  const folder = mkdtempSync(join(tmpdir(), "longrun-hooks-"));
  const message = join(folder, "message");
  try {
    mkdirSync(join(folder, "objects"));
    copyFileSync(resolve(request.cwd, request.env.GIT_INDEX_FILE!), join(folder, "index"));
    writeFileSync(message, request.input);
    const sandbox = alsoWriting(request.sandbox, folder);
    const hooks = await runProcess({
      ...request,
      sandbox,
      command: "/bin/sh",
      args: ["-c", HOOKS, "sh", folder],
      input: "",
    });
    if (hooks.exitCode !== 0) return hooks;
    const input = lstatSync(message, { throwIfNoEntry: false })?.isFile()
      ? readFileSync(message, "utf8")
      : request.input;
    const args = ["-c", "core.hooksPath=/dev/null", ...request.args];
    return await runProcess({ ...request, sandbox: undefined, args, input });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
