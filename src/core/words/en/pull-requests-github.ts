import type { Words } from "../schema.js";
import type { Lines } from "../speaker.js";

export const github = {
  "github.gh-missing": ({ program }: { program: string }) =>
    `The GitHub CLI (${program}) was not found. Install it from https://cli.github.com (or set GH_BIN), then run \`gh auth login\`.`,
  "github.logged-out": ({ host }: { host: string }) =>
    `gh is not logged in to ${host}. Run \`gh auth login --hostname ${host}\`.`,
  "github.unavailable": ({ host, detail }: { host: string; detail: string }) =>
    `${host} gave no complete answer (${detail}). Try again later.`,
  "github.rate-limited": ({ host, said }: { host: string; said: string }) =>
    `${host} said: "${said}". Try again when the limit has reset.`,
  "github.forbidden": ({ host, said }: { host: string; said: string }) =>
    `${host} said: "${said}". Check the account and its scopes with \`gh auth status\`.`,
  "github.not-found": ({ host, said }: { host: string; said: string }) =>
    `${host} said: "${said}". Check the address, and that your account can see it.`,
  "github.unsupported": ({ host, said }: { host: string; said: string }) =>
    `${host} said: "${said}". The server is too old, or is not GitHub.`,
  "github.rejected": ({ host, said }: { host: string; said: string }) => `${host} said: "${said}".`,
  "github.no-remote": ({ folder }: { folder: string }) =>
    `${folder} has no git remote on GitHub. Work in a clone of the repository, or add a remote with \`git remote add origin URL\`.`,
  "github.bad-pull": ({ target }: { target: string }) =>
    `"${target}" is not a pull request. Give its number, or a URL like https://github.com/OWNER/REPO/pull/123.`,
  "github.bad-issues": ({ target }: { target: string }) =>
    `"${target}" is not an issue. Give its number, or a URL like https://github.com/OWNER/REPO/issues/123.`,
  "github.detached": (_: void) => "No branch is checked out. Give the pull request's number or URL.",
  "github.no-pull": ({ branch }: { branch: string }) =>
    `The branch ${branch} has no open pull request. Give the pull request's number or URL, or run \`gh pr create\`.`,
  "github.merged": ({ url }: { url: string }) => `${url} is merged. Name an open pull request.`,
  "github.closed": ({ url }: { url: string }) => `${url} is closed. Reopen it, or name an open one.`,
  "github.behind": ({ local, url, head, number }: { local: string; url: string; head: string; number: number }) =>
    `This checkout is at ${local}, but ${url} is at ${head}. Push your commits, or run \`gh pr checkout ${number}\`.`,
  "github.draft-review": ({ url }: { url: string }) =>
    `You have an unsubmitted review on ${url}, and replies would be hidden in it. Submit or discard it on GitHub.`,
  "github.may-not-reply": ({ url }: { url: string }) =>
    `Your account may not reply on ${url}. Have the conversation unlocked, or use an account with write access.`,
  "github.empty-reply": ({ id }: { id: string }) => `The reply to ${id} is empty. Say what was done, or why not.`,
  "github.review-refused": ({ reason, cause }: { reason: string; cause: Words }, say) =>
    `Copilot's review could not be requested (${reason}). ${say.text(cause)}`,
  "github.use-single-iteration": (_: void) =>
    "Use --single-iteration to answer the present findings with no new review.",
  "github.refusal.NO_QUOTA_REMAINING": (_: void) => "Your Copilot quota is used up.",
  "github.refusal.ACTOR_INELIGIBLE": (_: void) => "Your account cannot use Copilot code review.",
  "github.refusal.REPOSITORY_INELIGIBLE": (_: void) => "Copilot code review is not available in this repository.",
  "github.refusal.APP_NOT_INSTALLED": (_: void) => "Copilot code review is not installed for this repository.",
  "github.refusal.LICENSED_ORGANIZATION_UNAVAILABLE": (_: void) =>
    "The organization that holds your Copilot licence is unavailable.",
  "github.refusal.NOT_STARTED": (_: void) => "GitHub took the request, but no review began.",
  "github.refusal.OTHER": (_: void) => "GitHub refused the request.",
} satisfies Lines;
