import { failureOf } from "../core/acceptance.js";
import { LongRunError } from "../core/errors.js";
import { commitMessageOf } from "../core/pull-request-rules.js";
import { runWideChecks, taskOf } from "../core/queries.js";
import type { Work } from "../core/task.js";
import { oneLine, shorten } from "../core/text.js";
import { words } from "../core/words/index.js";
import { withChecker } from "../engine/checking.js";
import { checkoutOf, gitOf } from "../engine/checkout.js";
import { commitWork, RUN_TRAILER } from "../engine/commit.js";
import type { Run } from "../store/run.js";
import {
  fetchTip,
  gitRefused,
  headBranchOf,
  layOver,
  moveHead,
  pickUp,
  pushCommit,
  treeOf,
  undoing,
} from "./branch.js";
import type { GitHub } from "./github/client.js";
import { publishable } from "./github/marker.js";
import { readPullRequest } from "./github/snapshot.js";
import { end, moveOn, pullOf } from "./progress.js";

/** Makes the round's one commit and pushes it. A commit that did not get there is taken back, and made again. */
export async function push(run: Run, github: GitHub): Promise<void> {
  const { ref, head, unpushed } = pullOf(run);
  if (unpushed.length === 0) return moveOn(run, { step: "reply" });
  const pr = await readPullRequest(github, ref);
  if (pr.state !== "OPEN") return end(run, pr, "closed");
  const branch = await headBranchOf(run, pr);
  const [tip, earlier] = [await fetchTip(run, branch), await commitOfThisRound(run)];
  if (earlier && (await gitOf(run).try(["merge-base", "--is-ancestor", earlier, tip])).exitCode === 0)
    return pushed(run, earlier);
  if (earlier) await moveHead(run, earlier, head);
  if (await pickUp(run, pr, tip)) return;

  const commit = await commitRound(run);
  if (!commit) return (await isInHead(run)) ? pushed(run, head) : moveOn(run, { step: "reply", unpushed: [] });
  await requireGreen(run, commit).catch(async (error) => {
    await moveHead(run, commit, head);
    throw error;
  });
  const result = await pushCommit(run, branch, commit);
  if (result.exitCode === 0) return pushed(run, commit);
  if ((await fetchTip(run, branch)) !== head) return;
  await moveHead(run, commit, head);
  throw gitRefused("push", result);
}

/** The commit lacks the user's own edits, so it may be red where the files are green. */
export async function requireGreen(run: Run, commit: string): Promise<void> {
  const tree = await treeOf(run, commit);
  await withChecker(run, async (checker) => {
    for (const { name } of runWideChecks(run.state)) {
      const { result } = await checker.inCopy(tree, name);
      if (!result.passed) throw new LongRunError("bad-input", words("pr.commit-red", { failure: failureOf(result) }));
    }
  });
}

function pushed(run: Run, commit: string): Promise<void> {
  const tasks = pullOf(run).unpushed.flatMap(({ task }) => task ?? []);
  const changes = { step: "reply" as const, head: commit, commit, unpushed: [] };
  return moveOn(run, changes, { type: "tasks.committed", tasks, commit });
}

export async function commitOfThisRound(run: Run): Promise<string | undefined> {
  const own = await ownCommit(run, "HEAD");
  return own?.parent === pullOf(run).head ? own.commit : undefined;
}

/** Nothing, unless this run made it. */
export async function ownCommit(run: Run, name: string): Promise<{ commit: string; parent: string } | undefined> {
  const format = `--format=%H%n%P%n%(trailers:key=${RUN_TRAILER},valueonly)`;
  const shown = await gitOf(run).run(["log", "-1", "--no-show-signature", format, name, "--"]);
  const [commit = "", parent = "", runId] = shown.split("\n");
  return runId === run.folder.id ? { commit, parent } : undefined;
}

/** The user may have committed and pushed the round's work, as a pause asks them to. */
async function isInHead(run: Run): Promise<boolean> {
  const tree = await treeOf(run, pullOf(run).head);
  const without = await layOver(run, tree, undoing(acceptedWork(run)));
  return "tree" in without && without.tree !== tree;
}

/** Nothing, if the work changes nothing: a review is never coaxed with an empty commit. */
async function commitRound(run: Run): Promise<string | undefined> {
  const made = await commitWork(run, await workOfRound(run), await messageOfRound(run));
  if ("refusal" in made) {
    const { message, line, detail } = made.refusal;
    const said = words("pr.commit-refused", { refusal: { message, line }, detail: oneLine(detail, 300) });
    throw new LongRunError("bad-input", said);
  }
  if (made.leftOut.length === 0) return made.isNew ? made.commit : undefined;
  if (made.isNew) await moveHead(run, made.commit!, pullOf(run).head);
  throw entangled(made.leftOut);
}

/** Where commits are "conventional", a hook is likely to insist on a type and on lines of at most 100 characters. */
async function messageOfRound(run: Run): Promise<string> {
  const message = publishable(commitMessageOf(pullOf(run), run.state.tasks), run.redact);
  const subjects = await gitOf(run).run(["log", "-5", "--no-merges", "--no-show-signature", "--format=%s"]);
  if (!/^(?:feat|fix|chore|docs|refactor|test)(?:\(.+\))?!?: /m.test(subjects)) return message;
  const lines = `fix: ${message.replace(/^./, (first) => first.toLowerCase())}`.split("\n");
  return lines.map((line) => shorten(line, 100)).join("\n");
}

function acceptedWork(run: Run): Work[] {
  return pullOf(run).unpushed.filter(({ task }) => task === undefined || taskOf(run.state, task)?.state === "done");
}

/** The accepted work laid over the head; or, where it borders on the user's edits, as it lies among them. */
async function workOfRound(run: Run): Promise<Work> {
  const works = acceptedWork(run);
  const base = await treeOf(run, pullOf(run).head);
  const alone = await layOver(run, base, works);
  if ("tree" in alone) return { base, tree: alone.tree };
  const tree = await checkoutOf(run).snapshot();
  const without = await layOver(run, tree, undoing(works));
  if ("tree" in without) return { base: without.tree, tree };
  throw entangled(alone.conflicts);
}

function entangled(files: string[]): LongRunError {
  return new LongRunError("bad-input", words("pr.mixed-edits", { files }));
}
