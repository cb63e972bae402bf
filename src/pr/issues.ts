import { LongRunError } from "../core/errors.js";
import { taskSpec } from "../core/new-run.js";
import type { Options } from "../core/options.js";
import { sentences } from "../core/pull-request-rules.js";
import type { TaskSpec } from "../core/task-spec.js";
import { languageOf } from "../core/text.js";
import { speaker, type Words, words } from "../core/words/index.js";
import type { Workspace } from "../store/workspace.js";
import { connectionFor, GitHub } from "./github/client.js";
import { parseTarget } from "./github/find.js";
import { type Issue, readIssue, readLabelled, type Trusts, trustIn } from "./github/issues.js";
import { type Repository, readCheckout } from "./github/remotes.js";
import type { Author } from "./github/wire.js";

/** What `--issue` or `--issues` asks for. The run keeps this text, and never reads the issues again. */
interface IssueWork {
  mission: string;
  /** What names the run. */
  goal: string;
  tasks: TaskSpec[];
  /** What was left out, and why. */
  notices: Words[];
}

/** `own` is what the user typed beside the flag. */
export function workFromIssues(workspace: Workspace, options: Options, own: string): Promise<IssueWork> {
  if ([options.issue, options.issues, options.tasks].filter(Boolean).length > 1)
    throw new LongRunError("bad-input", words("issue.one-source"));
  return (options.issue ? fromOne : fromLabel)(workspace, options, own);
}

async function fromOne(workspace: Workspace, options: Options, own: string): Promise<IssueWork> {
  const named = parseTarget(options.issue!, "issues");
  const { number, ...repository } = typeof named === "number" ? { ...(await baseOf(workspace)), number: named } : named;
  const github = new GitHub(repository.host, connectionFor(workspace));
  const issue = await readIssue(github, repository, number);
  if (issue.state !== "OPEN") throw new LongRunError("bad-input", words("github.closed", { url: issue.url }));
  const { text, strangers } = await textOf(issue, trustIn(github, repository, options.trust));
  const mission = [`# ${issue.title}`, text, own && `## From the user, who started this run\n\n${own}`];
  return {
    mission: mission.filter(Boolean).join("\n\n"),
    goal: issue.title,
    tasks: [],
    notices: aboutStrangers(strangers),
  };
}

async function fromLabel(workspace: Workspace, options: Options, own: string): Promise<IssueWork> {
  const [base, label] = [await baseOf(workspace), options.issues!];
  const github = new GitHub(base.host, connectionFor(workspace));
  const trusts = trustIn(github, base, options.trust);
  const [tasks, leftOut, strangers]: [TaskSpec[], Words[], string[]] = [[], [], []];
  for (const issue of await readLabelled(github, base, label)) {
    const unapproved = await whyUnapproved(issue, label, trusts);
    if (unapproved) {
      leftOut.push(unapproved);
      continue;
    }
    const read = await textOf(issue, trusts);
    tasks.push(taskSpec(`issue-${issue.number}`, issue.title, { details: read.text }));
    strangers.push(...read.strangers);
  }
  const about = { repository: `${base.owner}/${base.name}`, label };
  if (tasks.length === 0)
    throw leftOut.length > 0
      ? new LongRunError("bad-input", sentences(...leftOut.slice(0, 5)))
      : new LongRunError("not-found", words("issue.none", about));
  const say = speaker(options.language ?? languageOf(tasks.map(({ title }) => title).join(" ")));
  const mission = own || say("issue.mission", about);
  return { mission, goal: mission, tasks, notices: [...aboutStrangers(strangers), ...leftOut] };
}

/** A label approves the text as it was then. An issue form puts labels on in its author's name, which approves nothing. */
async function whyUnapproved(issue: Issue, label: string, trusts: Trusts): Promise<Words | undefined> {
  const { number, author, editor, lastEditedAt, viewerDidAuthor, timelineItems } = issue;
  const isStranger = async (who: Author): Promise<boolean> =>
    !(viewerDidAuthor && who?.login === author?.login) && !(await trusts(who));
  const labelled = timelineItems.nodes.findLast((one) => one.label?.name.toLowerCase() === label.toLowerCase());
  const { actor, createdAt: approvedAt } = labelled ?? { actor: author, createdAt: issue.createdAt };
  if (actor?.login === author?.login && (await isStranger(author)))
    return words("issue.self-labelled", { number, login: loginOf(author) });
  const edits = [...timelineItems.nodes.filter((one) => !one.label), { actor: editor, createdAt: lastEditedAt ?? "" }];
  for (const edit of edits) {
    if (edit.createdAt > approvedAt && (await isStranger(edit.actor)))
      return words("issue.edited", { number, login: loginOf(edit.actor) });
  }
  return undefined;
}

async function textOf({ body, url, comments }: Issue, trusts: Trusts): Promise<{ text: string; strangers: string[] }> {
  const [parts, strangers]: [string[], string[]] = [[body.trim(), `## Issue\n\n${url}`], []];
  for (const comment of comments) {
    if (await trusts(comment.author)) parts.push(`## Comment by ${loginOf(comment.author)}\n\n${comment.body.trim()}`);
    else strangers.push(loginOf(comment.author));
  }
  return { text: parts.filter(Boolean).join("\n\n").replaceAll("\r\n", "\n"), strangers };
}

function aboutStrangers(logins: string[]): Words[] {
  return logins.length > 0 ? [words("issue.comments-left-out", { logins: [...new Set(logins)] })] : [];
}

/** GitHub's own name for a deleted account is "ghost". */
function loginOf(author: Author): string {
  return author?.login ?? "ghost";
}

async function baseOf({ root, env }: Workspace): Promise<Repository> {
  return (await readCheckout(root, env)).base;
}
