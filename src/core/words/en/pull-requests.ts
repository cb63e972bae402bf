import type { Words } from "../schema.js";
import type { Lines } from "../speaker.js";
import { commands } from "./pull-requests-commands.js";
import { github } from "./pull-requests-github.js";
import { start } from "./pull-requests-start.js";

export const pullRequests = {
  ...commands,
  ...github,
  ...start,
  "pr.sentences": ({ parts }: { parts: (Words | string)[] }, say) => parts.map((part) => say.text(part)).join(" "),
  "pr.list": ({ parts }: { parts: Words[] }, say) => parts.map((part) => say.text(part)).join(", "),
  "pr.then-resume": (_: void, say) => `Then type: ${say.command("resume")}`,
  "pr.step.begin": (_: void) => "asking for a review",
  "pr.step.request": (_: void) => "asking for a review",
  "pr.step.wait": (_: void) => "waiting for Copilot",
  "pr.step.triage": (_: void) => "reading the findings",
  "pr.step.push": (_: void) => "fixing",
  "pr.step.reply": (_: void) => "replying",
  "pr.step.settle": (_: void) => "looking at CI and at what is left",
  "pr.step.recap": (_: void) => "looking back over all rounds",
  "pr.opened": ({ url }: { url: string }) => `Opened ${url}`,
  "pr.round": ({ round, summary }: { round: number; summary: Words }, say) => `Round ${round}: ${say.text(summary)}`,
  "pr.round.waiting": ({ head }: { head: string }) => `waiting for Copilot's review of ${head}`,
  "pr.round.triaged": ({ findings, fixes }: { findings: number; fixes: number }) =>
    `${findings} to answer, ${fixes} to fix`,
  "pr.round.repairing": ({ jobs }: { jobs: string[] }, say) => `repairing CI (${say.list(jobs)})`,
  "pr.round.repaired": ({ jobs }: { jobs: string[] }, say) => `a repair for CI (${say.list(jobs)})`,
  "pr.round.not-repaired": ({ jobs }: { jobs: string[] }, say) => `no repair was found for CI (${say.list(jobs)})`,
  "pr.round.reverted": ({ rounds }: { rounds: number[] }) => `reverted round ${rounds.join(", ")}`,
  "pr.round.no-findings": (_: void) => "no findings",
  "pr.round.pushed": ({ work, commit }: { work: Words; commit: string }, say) => `${say.text(work)}; pushed ${commit}`,
  "pr.count.fix": ({ count }: { count: number }) => `${count} fixed`,
  "pr.count.decline": ({ count }: { count: number }) => `${count} declined`,
  "pr.count.drift": ({ count }: { count: number }) => `${count} corrected`,
  "pr.count.partial": ({ count }: { count: number }) => `${count} partly fixed`,
  "pr.count.escalate": ({ count }: { count: number }) => `${count} escalated`,
  "pr.review-again": (_: void) => "Copilot's review ended in an error. Asking again",
  "pr.rate-limit": ({ wait }: { wait: string }) => `GitHub's rate limit is reached. Waiting ${wait}`,
  "pr.picked-up": ({ commit }: { commit: string }) => `Picked up ${commit}, which someone else pushed`,
  "pr.fixes-conflict": (_: void) => "The round's fixes conflict with a newer push",
  "pr.left-as-is": ({ place, rest }: { place: string; rest: string }) => `Left as it is in ${place}: ${rest}`,
  "pr.recap.continue": ({ reason }: { reason: string }) => `Recap: continue. ${reason}`,
  "pr.recap.revert": ({ rounds, reason }: { rounds: number[]; reason: string }) =>
    `Recap: revert round ${rounds.join(", ")}, then finish. ${reason}`,
  "pr.recap.tangled": ({ reason }: { reason: string }) =>
    `The rounds that it wants reverted cannot be taken out cleanly. ${reason}`,
  "pr.checks.found": ({ commands }: { commands: string[] }) =>
    `The planner found these checks in the documents of the base branch: ${commands.join("; ")}`,
  "pr.checks.not-asked": ({ problem }: { problem: string }) =>
    `The planner could not look for a test command in the repository's documents (${problem}).`,
  "pr.ci.waiting": ({ head }: { head: string }) => `Waiting for CI on ${head}`,
  "pr.ci.task": ({ jobs }: { jobs: string[] }, say) => `Make CI pass: ${say.list(jobs)}`,
  "pr.ci.red-on-base": ({ jobs }: { jobs: string[] }, say) =>
    `Not repaired, as it fails on the base branch too: ${say.list(jobs)}.`,
  "pr.ci.no-log": ({ jobs }: { jobs: string[] }, say) =>
    `Not repaired, as there is no log that LongRun can read: ${say.list(jobs)}.`,
  "pr.ci.not-run": ({ jobs }: { jobs: string[] }, say) =>
    `Not repaired, as it was cancelled or did not start: ${say.list(jobs)}.`,
  "pr.ci.no-fix": ({ jobs }: { jobs: string[] }, say) => `The agent found no repair for: ${say.list(jobs)}.`,
  "pr.ci.max-retries": ({ jobs }: { jobs: string[] }, say) =>
    `Not repaired, as --max-retries allows no more repairs: ${say.list(jobs)}.`,
  "pr.ci.max-rounds": ({ jobs }: { jobs: string[] }, say) =>
    `Not repaired, as --max-rounds allows no more rounds: ${say.list(jobs)}.`,
  "pr.reply.decline": (_: void) => "Not changed.",
  "pr.reply.left-open": (_: void) => "Left open for a person to decide.",
  "pr.reply.no-fix": (_: void) => "LongRun has pushed no fix.",
  "pr.reply.stopped": ({ why }: { why: string }) => `The attempt stopped: ${why}`,
  "pr.reply.no-change": (_: void) => "The attempt changed nothing.",
  "pr.reply.fix": ({ commit, files }: { commit: string; files: string[] }, say) =>
    `Fixed in ${commit} (${say.list(files)}).`,
  "pr.reply.drift": ({ commit, files }: { commit: string; files: string[] }, say) =>
    `Corrected in ${commit} (${say.list(files)}).`,
  "pr.reply.partial": ({ commit, files }: { commit: string; files: string[] }, say) =>
    `Partly fixed in ${commit} (${say.list(files)}).`,
  "pr.reply.rest": ({ rest }: { rest: string }) => `Left as it is: ${rest}`,
  "pr.reply.checked": ({ checks }: { checks: string[] }, say) => `Checked with ${say.list(checks)}.`,
  "pr.reply.correction": ({ commit }: { commit: string }) =>
    `Correction: the fix in ${commit} was reverted, so this is not fixed.`,
  "pr.reply.outsider": ({ place, logins }: { place: string; logins: string[] }, say) =>
    `This thread on \`${place}\` has a comment from ${say.list(logins)}. LongRun did not act on it, as it acts only on comments from Copilot and from people named with \`--trust\`.`,
  "pr.reply.repeat": ({ url }: { url: string }) => `This was raised before, and is answered in ${url}`,
  "pr.reply.no-thread": (_: void) => "Answers to findings that Copilot gave no thread:",
  "pr.body.part-of": ({ issue }: { issue: string }) =>
    `Part of ${issue}. Some of its tasks were dropped, so this does not close it.`,
  "pr.end.ready": (_: void) => "Converged, and ready.",
  "pr.end.converged": (_: void) => "Converged, but not ready.",
  "pr.end.unreviewed": (_: void) => "The pull request is open, but nobody has reviewed it. Ask a person to review it.",
  "pr.end.people-only": (_: void) => "The pull request is open, but Copilot has not reviewed it.",
  "pr.end.all-declined": (_: void) => "Every finding of the last round was declined.",
  "pr.end.nothing-to-fix": (_: void) => "Copilot's review is not clean, but each finding has its answer.",
  "pr.end.single-iteration": (_: void) => "One pass is done, with no new review.",
  "pr.end.reverted": (_: void) =>
    "The recap reverted work that had left the purpose. The result was not reviewed again.",
  "pr.end.needs-human": (_: void) => "Copilot asks for a person to look.",
  "pr.end.hand-off": (_: void) => "The recap hands the pull request to you.",
  "pr.end.max-rounds": (_: void) => "No round is left.",
  "pr.end.closed": (_: void) => "The pull request is no longer open.",
  "pr.end.request-refused": (_: void) => "No review began.",
  "pr.end.review-failed": (_: void) => "Copilot could not review it.",
  "pr.end.review-unknown": (_: void) => "Copilot's review is in a form that LongRun does not understand.",
  "pr.next.needs-human": (_: void) => "Review it yourself.",
  "pr.next.hand-off": (_: void, say) => `To go on anyway, type: ${say.command("resume")}`,
  "pr.next.max-rounds": (_: void, say) => `To allow more, type: ${say.command("resume", "--max-rounds", "MORE")}`,
  "pr.next.closed": (_: void, say) => `If it is reopened, type: ${say.command("resume")}`,
  "pr.next.request-refused": (_: void, say) =>
    `To answer the present findings with no new review, type: ${say.command("resume", "--single-iteration")}`,
  "pr.next.review-failed": (_: void, say) => `To ask again, type: ${say.command("resume")}`,
  "pr.next.review-unknown": (_: void, say) =>
    `Read it. To answer what is open, type: ${say.command("resume", "--single-iteration")}`,
  "pr.next.ci-failing": (_: void, say) => `Repair CI or run it again, then type: ${say.command("resume")}`,
  "pr.next.ci-pending": (_: void, say) => `To wait for CI again, type: ${say.command("resume")}`,
  "pr.end.unchecked": (_: void) =>
    "No check was run on the code, as LongRun found no test command. Name one with --check.",
  "pr.end.left": ({ urls }: { urls: string[] }, say) => `Left for you: ${say.list(urls, 2)}.`,
  "pr.proof": ({ head, review, ci }: { head: string; review: Words; ci: Words }, say) =>
    `Head ${head}; ${say.text(review)}; ${say.text(ci)}.`,
  "pr.proof.reviewed": ({ commit, at }: { commit: string; at: string }) => `Copilot reviewed ${commit} at ${at}`,
  "pr.proof.no-review": (_: void) => "no Copilot review",
  "pr.proof.passing": (_: void) => "CI passes",
  "pr.proof.failing": ({ jobs }: { jobs: string[] }, say) => `CI fails (${say.list(jobs)})`,
  "pr.proof.pending": (_: void) => "CI is still running",
  "pr.proof.none": (_: void) => "no CI",
  "pr.head-lagging": ({ head, url }: { head: string; url: string }, say) =>
    `GitHub does not yet show ${head} as the head of ${url}. To try again later, type: ${say.command("resume")}`,
  "pr.review-timeout": (_: void, say) =>
    `No review came from Copilot in 20 minutes. To try again, type: ${say.command("resume")}`,
  "pr.no-triage": ({ problem }: { problem: string }, say) =>
    `The agent gave no verdict on the findings (${problem}). To ask again, type: ${say.command("resume")}`,
  "pr.no-recap": ({ problem }: { problem: string }, say) =>
    `The agent gave no recap of the rounds (${problem}). To ask again, type: ${say.command("resume")}`,
  "pr.fork-deleted": ({ url }: { url: string }) => `The fork that ${url} came from has been deleted.`,
  "pr.git-refused": ({ command, said }: { command: string; said: string }, say) =>
    `\`git ${command}\` failed (${said}). Correct that, then type: ${say.command("resume")}`,
  "pr.checkout-moved": ({ local, url, head }: { local: string; url: string; head: string }, say) =>
    `This checkout is at ${local}, but ${url} is at ${head}. Push your commits or go back to ${head}, then type: ${say.command("resume")}`,
  "pr.push-conflicts": ({ url, files }: { url: string; files: string[] }, say) =>
    `Someone has pushed to ${url}, and that conflicts with your edits in ${say.list(files)}. Stash your edits, then type: ${say.command("resume")}`,
  "pr.no-branch": (_: void) =>
    "The run has no branch of its own. Open the pull request yourself, then type: longrun pr",
  "pr.wrong-branch": ({ branch }: { branch: string }, say) =>
    `The work is on the branch ${branch}. Switch to it, then type: ${say.command("resume")}`,
  "pr.nothing-changed": (_: void, say) =>
    `Nothing was changed, so there is no pull request to open. Add work with \`${say.command("task", "add", "TITLE")}\`, then type: ${say.command("resume")}`,
  "pr.commit-red": ({ failure }: { failure: Words }, say) =>
    `Nothing was pushed. The commit has none of your local edits, and on it ${say.text(failure)}. Add a task that repairs it with \`${say.command("task", "add", "TITLE", "--check", "CMD")}\` and resume. Or name other checks: ${say.command("resume", "--check", "CMD")}`,
  "pr.commit-refused": ({ refusal, detail }: { refusal: Words; detail: string }, say) =>
    `Nothing was pushed: ${say.text(refusal)} (${detail}). Commit and push the fixes yourself, or add a task that repairs it with \`${say.command("task", "add", "TITLE")}\`. Then type: ${say.command("resume")}`,
  "pr.mixed-edits": ({ files }: { files: string[] }, say) =>
    `Nothing was pushed: the fixes in ${say.list(files)} are mixed with your own edits there. Commit and push those files yourself, then type: ${say.command("resume")}`,
} satisfies Lines;
