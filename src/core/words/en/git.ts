import type { Lines } from "../speaker.js";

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
} satisfies Lines;
