import { LongRunError } from "../../core/errors.js";
import { words } from "../../core/words/index.js";
import { oneLine } from "../../core/text.js";
import type { Run } from "../../store/run.js";
import type { Workspace } from "../../store/workspace.js";
import { RUN_TRAILER, requireCommittable, requireIdle } from "../../git/commit.js";
import { withGitLocks } from "../../git/git-locks.js";
import { Git } from "../../git/git.js";
import { gitOf } from "../../engine/checkout.js";
import { byHand } from "../../engine/by-hand.js";
import { refuseAgents } from "../../engine/open.js";

export interface Squashed {
  commit: string;
  /** The commits that it replaces, newest first. */
  folded: string[];
}

interface Commit {
  id: string;
  parents: string[];
  subject: string;
  isOurs: boolean;
}

/** Folds the run's commits into one with the same tree. The files and the index are not touched. */
export function squash(workspace: Workspace, wanted: string | undefined, message: string): Promise<Squashed> {
  refuseAgents(workspace, "rewrite its commits");
  if (message.trim() === "") throw new LongRunError("bad-input", words("git.squash-needs-message"));
  return byHand(workspace, wanted, async (run) => {
    await requireCommittable(workspace);
    await requireIdle(workspace);
    const commits = await foldable(run);
    const [newest, oldest] = [commits[0]!, commits.at(-1)!];
    const git = new Git(workspace.root, workspace.env);
    const signs = (await git.run(["config", "--type=bool", "--default=false", "commit.gpgSign"])) === "true";
    const how = [...oldest.parents.flatMap((parent) => ["-p", parent]), ...(signs ? ["-S"] : [])];
    const made = await git.try(["commit-tree", `${newest.id}^{tree}`, ...how], { input: `${message.trim()}\n` });
    if (made.exitCode !== 0)
      throw new LongRunError("missing-prerequisite", words("git.cannot-commit", { cause: oneLine(made.stderr, 400) }));
    const commit = made.stdout.toString().trim();
    await withGitLocks(workspace, () => git.run(["update-ref", "-m", "longrun squash", "HEAD", commit, newest.id]));
    const tasks = run.state.tasks.flatMap((task) => (task.commit ? task.id : []));
    await run.record({ type: "tasks.committed", tasks, commit });
    return { commit, folded: commits.map(({ id }) => id) };
  });
}

/** The run's commits, if they are the top of the branch and nobody else has them. */
async function foldable(run: Run): Promise<Commit[]> {
  const history = await historyOf(run);
  const commits = history.slice(0, history.findLastIndex(({ isOurs }) => isOurs) + 1);
  if (commits.length === 0) throw new LongRunError("bad-input", words("git.no-commits", { id: run.folder.id }));
  const others = commits.filter(({ isOurs, parents }) => !isOurs || parents.length > 1);
  if (others.length > 0) {
    const named = others.map(({ id, subject }) => `${id.slice(0, 7)} (${oneLine(subject, 50)})`);
    throw new LongRunError("bad-input", words("git.commits-mixed", { others: named }));
  }
  const holders = ["for-each-ref", "--format=%(refname:short)", `--contains=${commits.at(-1)!.id}`, "refs/remotes"];
  const remotes = (await gitOf(run).run(holders)).split("\n").filter(Boolean);
  if (remotes.length === 0) return commits;
  throw new LongRunError("bad-input", words("git.commits-pushed", { remotes }));
}

/** The branch since the run began, newest first. */
async function historyOf(run: Run): Promise<Commit[]> {
  const recorded = new Set(run.journal().flatMap((entry) => (entry.type === "tasks.committed" ? entry.commit : [])));
  const since = run.state.start!.head;
  const format = `--format=%H%n%P%n%s%n%(trailers:key=${RUN_TRAILER},valueonly)`;
  const log = [
    "log",
    "-z",
    "--topo-order",
    "--no-show-signature",
    "--ignore-missing",
    format,
    "HEAD",
    ...(since ? [`^${since}`] : []),
  ];
  return (await gitOf(run).run([...log, "--"]))
    .split("\0")
    .filter(Boolean)
    .map((entry) => {
      const [id = "", parents = "", subject = "", ...runs] = entry.split("\n");
      return {
        id,
        parents: parents.split(" ").filter(Boolean),
        subject,
        isOurs: recorded.has(id) || runs.includes(run.folder.id),
      };
    });
}
