import type { Words } from "../schema.js";
import { counted, type Lines, quoted } from "../speaker.js";

type Named = { id: string };
type Files = { files: string[] };
type Choice = { name: string; candidates: string[] };
type Bulk = { names: string[]; megabytes: number; files: number };

export function deleting(refs: string[], gitDir?: string): string {
  return refs.map((ref) => `git ${gitDir ? `--git-dir ${quoted(gitDir)} ` : ""}update-ref -d ${ref}`).join(" && ");
}

export const git = {
  "git.no-repository": ({ root }: { root: string }) =>
    `Commits need a git repository, and ${root} is not one. Start the run in a repository, or without --commit.`,
  "git.no-identity": () =>
    'git does not know your name and address, so it cannot commit. Tell it: git config user.name "YOUR NAME" && git config user.email YOUR@ADDRESS',
  "git.half-done": ({ begun }: { begun: string }) =>
    `git is in the middle of a merge, a rebase or the like (${begun}). Finish or abort it first.`,
  "git.locked": ({ lock }: { lock: string }) => `git is locked by ${lock}. If no git is running, delete that file.`,
  "git.cannot-commit": ({ cause }: { cause: string }) => `git cannot commit: ${cause}. Fix that first, then try again.`,
  "git.commit-hangs": ({ after, program }: { after: string; program: string }, say) =>
    `git commit waited ${after} for ${program}, which is probably asking for the passphrase of your signing key. The work is kept. Unlock the key, or turn signing off with \`git config commit.gpgSign false\`. Then type: ${say.command("resume")}`,
  "git.hook-refused": () => "a commit hook refused it",
  "git.hook-timed-out": ({ after }: { after: string }) => `a commit hook timed out after ${after}`,
  "git.left-uncommitted": ({ files }: { files: string[] }, say) =>
    `Not committed, because the work there is mixed with your own uncommitted edits, or is in a submodule or nested repository: ${say.list(files, 5)}`,
  "git.not-started": ({ dir }: { dir: string }) =>
    `git could not be started in ${dir}. Check that the folder exists and that git is on PATH.`,
  "git.state-too-new": ({ path, version, known }: { path: string; version: number; known: number }) =>
    `${path} has formatVersion ${version}, and this LongRun reads up to ${known}. Upgrade LongRun. The run was not changed.`,
  "git.state-damaged": ({ path, isThere, id }: { path: string; isThere: boolean; id: string }) =>
    `${path} is ${isThere ? "damaged" : "missing"}, and there is no good copy of it. Its last checkpoint may have one: git show refs/longrun/${id}:status.json`,
  "git.archived-read-only": ({ id }: Named) => `Run ${id} is archived, and can only be read. Start a new one.`,
  "git.secret-lost": ({ name, file }: { name: string; file: string }) =>
    `A command or a name in this run holds the value that ${name} had earlier, and its copy in ${file} is gone. Set ${name} to that value, then try again.`,
  "git.worktree-gone": ({ id }: Named, say) =>
    `The worktree of run ${id} is gone. Bring it back with: ${say.command("reconcile")}`,
  "git.rule-gone": ({ file, rules }: { file: string; rules: string[] }, say) =>
    `${file} no longer ignores ${say.list(rules, 5)}. LongRun goes on ignoring them in this run, but git does not. Put them back unless this was meant.`,
  "git.env-left-out": ({ files }: Files, say) =>
    `${say.list(files)} may hold secrets, so it is in no checkpoint and no commit. LongRun does not delete it.`,
  "git.bulk-saved": ({ names, megabytes, files }: Bulk, say) =>
    `Checkpoints make .git grow, because of ${say.list(names)} (a file over ${megabytes} MB, or over ${files} new files). If this is not work, add it to .gitignore.`,
  "git.bulk-left-out": ({ names, megabytes, files }: Bulk, say) =>
    `Left in place, but in no checkpoint and no commit: ${say.list(names)} (a file over ${megabytes} MB, or over ${files} new files). Add it to .gitignore, or use \`git add\` to have it saved.`,
  "git.rescued": ({ name, folder }: { name: string; folder: string }) =>
    `${name} was written in a worktree and is in no checkpoint. It is now in ${folder}`,
  "git.set-aside": ({ why, files, id }: Named & Files & { why: Words | string }, say) =>
    `${say.text(why)}: ${say.list(files, 5)} set aside in checkpoint ${id}. See the edits with \`${say.command("diff", id)}\`, or bring them back with \`${say.command("diff", id)} | git apply\``,
  "git.saved": ({ id, message }: Named & { message: string }, say) =>
    `Saved ${id}: ${message}\nCome back to it with: ${say.command("rewind", id)}`,
  "git.list-takes-no-message": () => "--list takes no message. Name a run with --run.",
  "git.nothing-changed": () => "Nothing was changed.",
  "git.checkpoint-not-here": ({ id }: Named) =>
    `Checkpoint ${id} is not in this repository. Checkpoints stay in the clone where they were made, until the run is archived.`,
  "git.no-such-checkpoint": ({ name, candidates }: Choice, say) =>
    `No checkpoint or task is called ${name}. Name one of: ${say.list(candidates, 20)}`,
  "git.task-has-no-checkpoint": ({ name, candidates }: Choice, say) =>
    `Task ${name} has not been accepted in this run, so it has no checkpoint. Name one of: ${say.list(candidates, 20)}`,
  "git.several-checkpoints": ({ name, candidates }: Choice, say) =>
    `${name} fits several checkpoints. Name one of: ${say.list(candidates, 20)}`,
  "git.other-branch": ({ branch, now }: { branch: string | null; now: string | null }) =>
    `This run is on ${branch ? `the branch ${branch}` : "no branch"}, and you are on ${now ?? "none"}. To rewind it, go back first${branch ? `: git switch ${quoted(branch)}` : " to the commit that it was on."}`,
  "git.rewound": ({ id, message, progress, files }: Named & Files & { message: string; progress: string }, say) =>
    `Rewound to ${id}: ${message} (${progress})\nFiles: ${files.length > 0 ? say.list(files, 5) : "none had changed"}`,
  "git.undo-rewind": ({ id }: Named, say) =>
    `The present was saved first. Undo this with: ${say.command("rewind", id)}`,
  "git.next": ({ step }: { step: string }) => `Next: ${step}`,
  "git.committed": ({ commits }: { commits: string[] }, say) =>
    `Committed as ${say.list(
      commits.map((id) => id.slice(0, 7)),
      10,
    )}.`,
  "git.not-committed": ({ why }: { why: string }) => `Not committed: ${why}`,
  "git.not-committed-from": ({ name, why, detail }: { name: Words; why: Words; detail: string }, say) =>
    `Not committed from ${say.text(name)} on, because ${say.text(why)}${detail && `: ${detail}`}`,
  "git.of-task": ({ task }: { task: string }) => `task ${task}`,
  "git.of-rewind": ({ id }: { id: string }) => `the rewind to ${id}`,
  "git.checkpoint-kind": ({ kind }: { kind: "start" | "manual" | "set-aside" | "reconcile" | "final" }): string => kind,
  "git.no-commits": ({ id }: Named) =>
    `Run ${id} has no commits on this branch. A run makes them with --commit. If this one did, switch to its branch.`,
  "git.commits-mixed": ({ others }: { others: string[] }, say) =>
    `The run's commits are mixed with others: ${say.list(others)}. Fold them by hand: git rebase -i`,
  "git.commits-pushed": ({ remotes }: { remotes: string[] }, say) =>
    `The run's commits were pushed (${say.list(remotes)}), so they stay as they are. Squash them when you merge.`,
  "git.squashed": ({ count, commit, before }: { count: number; commit: string; before: string }) =>
    `Folded ${counted(count, "commit")} into ${commit.slice(0, 7)}.\nUndo it with: git reset --soft ${before.slice(0, 10)}`,
  "git.no-worktree": ({ id }: Named, say) =>
    `Run ${id} had no --worktree, so its work is in your folder already. See it with: ${say.command("diff")}`,
  "git.applied": ({ files }: Files, say) => `Applied: ${say.list(files, 10)}.`,
  "git.nothing-to-apply": () => "Nothing to apply: your folder has all the accepted work.",
  "git.apply-conflicts": ({ files }: Files, say) =>
    `Nothing was changed: the run's work conflicts with yours in ${say.list(files, 10)}.`,
  "git.after-conflicts": (_: void, say) =>
    `Next: set your edits to those files aside and apply again, or merge by hand from \`${say.command("diff")}\`.`,
  "git.after-refusal": (_: void, say) => `Next: fix that, then type: ${say.command("apply")}`,
  "git.apply-the-rest": (_: void, say) =>
    `The run is not complete. For the rest: ${say.command("resume")}, then ${say.command("apply")}`,
  "git.worktree-is": ({ dir }: { dir: string }) => `The run's files are in ${dir}`,
  "git.worktree-stays": ({ dir }: { dir: string }) =>
    `Its worktree holds more than that, and stays until you delete it: ${dir}`,
  "git.not-finished": ({ id }: Named) =>
    `Run ${id} is not finished. End it with \`longrun finalize ${id}\`, or give it up by adding: --status blocked --reason "…"`,
  "git.work-only-in-worktree": ({ id, dir }: Named & { dir: string }) =>
    `Run ${id} has work that is only in its worktree. Bring it in with \`longrun apply ${id}\`, or give it up by deleting ${dir}`,
  "git.left-in-worktree": () => "Left in the run's worktree",
  "git.archived": ({ runId, retrospective }: { runId: string; retrospective: string }) =>
    `Archived ${runId}. Its retrospective: ${retrospective}`,
  "git.edits-kept": ({ targets, refs, gitDir }: { targets: string[]; refs: string[]; gitDir?: string }, say) =>
    `Its checkpoints are kept, because edits were set aside or not accepted (${say.list(targets, 5)}). See them with: ${say.command("diff", targets[0]!)}\nTo free them for good: ${deleting(refs, gitDir)}`,
  "git.squash-needs-message": (_: void, say) =>
    `The message is empty. For example: ${say.command("squash", "-m", "Add the blog")}`,
} satisfies Lines;
