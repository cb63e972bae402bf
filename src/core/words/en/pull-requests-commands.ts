import type { Lines } from "../speaker.js";

export const commands = {
  "pr.mission": ({ number, url }: { number: number; url: string }) =>
    `Review pull request ${number} to the end, fixing what Copilot rightly finds: ${url}`,
  "pr.not-a-clone": ({ folder, url }: { folder: string; url: string }) =>
    `${folder} is not a clone of the repository of ${url}. Work in a clone, at the head of the pull request.`,
  "pr.may-not-push": ({ url }: { url: string }) =>
    `Your account may not push to the branch of ${url}. Ask its author to allow edits by maintainers, or answer with \`longrun pr reply ${url} FINDING --kind decline --text WHY\`.`,
  "pr.no-commit": (_: void) => "--pr needs a commit to branch from. Make and push a first one.",
  "pr.branch-failed": ({ branch, said }: { branch: string; said: string }) =>
    `git could not make the branch ${branch}: ${said}`,
  "pr.no-finding": ({ url, id, number }: { url: string; id: string; number: number }) =>
    `${url} has no finding "${id}". List them with \`longrun pr threads ${number}\`.`,
  "pr.bad-kind": ({ kinds }: { kinds: string[] }) => `--kind must be one of ${kinds.join(", ")}.`,
  "pr.no-text": (_: void) => "Give the reply with --text or --file.",
  "pr.no-dry-run": ({ step }: { step: string }) =>
    `\`pr ${step}\` has no --dry-run. To look without a change, type: longrun pr threads`,
  "pr.dry-run": (_: void) => "Dry run: nothing was started or written.",
  "pr.requested": ({ head }: { head: string }) => `Copilot has begun to review ${head}.`,
  "pr.in-flight": (_: void) => "A review is under way already.",
  "pr.review-result": ({ result }: { result: string }) => `The review: ${result}.`,
  "pr.nothing-open": (_: void) => "Nothing is open.",
  "pr.replied.posted": ({ url }: { url: string }) => `Replied: ${url}`,
  "pr.replied.already-posted": ({ url }: { url: string }) => `It has our reply already: ${url}`,
  "pr.replied.changed": (_: void) => "Nothing was posted, as someone has commented since. Read the thread again.",
  "pr.replied.resolved": (_: void) => "Nothing was posted, as the thread is resolved.",
  "pr.thread-resolved": (_: void) => "The thread is resolved.",
  "pr.thread-open": ({ why }: { why: string }) => `The thread stays open (${why}).`,
  "pr.nothing-outdated": (_: void) => "Copilot has no outdated thread open.",
  "pr.status.ready": ({ url }: { url: string }) => `Converged, and ready: ${url}`,
  "pr.status.converged": ({ url }: { url: string }) => `Converged, but not ready: ${url}`,
  "pr.status.open": ({ url }: { url: string }) => `Not converged: ${url}`,
  "pr.status.counts": ({ reviews, open, awaiting }: { reviews: number; open: number; awaiting: number }) =>
    `Reviews: ${reviews}. Open threads: ${open}. Awaiting an answer: ${awaiting}.`,
  "pr.status.left": ({ url }: { url: string }) => `Left for you: ${url}`,
  "pr.obstacle.not-open": (_: void) => "The pull request is not open.",
  "pr.obstacle.head-lagging": (_: void) => "GitHub has not caught up with the last push.",
  "pr.obstacle.review-pending": (_: void) => "A Copilot review is under way.",
  "pr.obstacle.no-review": (_: void) => "Copilot has not reviewed this pull request.",
  "pr.obstacle.review-stale": (_: void) => "Copilot's latest review is of an earlier commit.",
  "pr.obstacle.review-findings": (_: void) => "Copilot's latest review has findings.",
  "pr.obstacle.review-needs-human": (_: void) => "Copilot asks for a person to look.",
  "pr.obstacle.review-failed": (_: void) => "Copilot could not review the pull request.",
  "pr.obstacle.review-unknown": (_: void) => "Copilot's latest review is in a form that LongRun does not understand.",
  "pr.obstacle.awaiting-reply": (_: void) => "Some findings have no answer yet.",
  "pr.finding.answered": ({ kind }: { kind: string }) => `answered: ${kind}`,
  "pr.finding.awaits": (_: void) => "awaits an answer",
  "pr.finding.outsider": (_: void) => "to be escalated",
  "pr.finding.outdated": (_: void) => "outdated",
  "pr.finding.no-thread": (_: void) => "no thread",
} satisfies Lines;
