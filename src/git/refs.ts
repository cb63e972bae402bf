import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Workspace } from "../store/workspace.js";
import { readIfThere, stampOf } from "../system/files.js";
import { gitProgram, withoutInherited } from "./git.js";

// Reading git's own files spares a process. A repository in the reftable format keeps its refs where only git can look.

let last: { question: string; answer: string } | undefined;

/** `null` on a detached HEAD, and outside a repository. */
export function branchOf(workspace: Workspace): string | null {
  if (!workspace.isRepository) return null;
  const head = fromReftable(workspace, "symbolic-ref", "HEAD") ?? readIfThere(join(workspace.gitDir, "HEAD"));
  return /^(?:ref: )?refs\/heads\/(.+)/.exec(head ?? "")?.[1] ?? null;
}

/** For what git keeps beside HEAD while a command is half done, such as `CHERRY_PICK_HEAD`. */
export function isInGitDir(workspace: Workspace, name: string): boolean {
  return existsSync(join(workspace.gitDir, name)) || Boolean(fromReftable(workspace, "show-ref", "--verify", name));
}

/** A supervisor asks several times a second. Every change of a ref replaces `tables.list`. */
function fromReftable({ root, gitDir, env }: Workspace, ...args: string[]): string | undefined {
  const tables = stampOf(join(gitDir, "reftable", "tables.list"));
  if (tables === "") return undefined;
  const command = [`--git-dir=${gitDir}`, ...args];
  const question = `${tables} ${command.join(" ")}`;
  if (last?.question !== question)
    last = {
      question,
      answer: spawnSync(gitProgram(root, env), command, { env: withoutInherited(env), encoding: "utf8" }).stdout,
    };
  return last.answer;
}
