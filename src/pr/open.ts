import { LongRunError } from "../core/errors.js";
import { newPullRequest } from "../core/pull-request-rules.js";
import { oneLine, shorten } from "../core/text.js";
import type { Run } from "../store/run.js";
import { markdownReport } from "../views/report/markdown.js";
import { headOf } from "../git/git.js";
import { gitOf } from "../engine/checkout.js";
import { gitRefused, pushCommit, talkToRemote } from "./branch.js";
import type { GitHub } from "./github/client.js";
import { openPullRequest } from "./github/open.js";
import { readCheckout } from "./github/remotes.js";
import { requireGreen } from "./push.js";

/** Pushes a finished mission and opens its pull request. After a kill, it finds the one that it opened. */
export async function open(run: Run, github: GitHub): Promise<void> {
  const { ownBranch, branch, start, goal } = run.state;
  const { root, env } = run.folder.workspace;
  if (!ownBranch)
    throw new LongRunError("bad-input", "The run has no branch of its own. Open the pull request, then: longrun pr");
  if (branch !== ownBranch.name)
    throw new LongRunError(
      "bad-input",
      `The work is on the branch ${ownBranch.name}. Switch to it, then: longrun resume`,
    );
  const head = await headOf(gitOf(run));
  if (!head || head === start?.head) {
    const advice = 'Add work with `longrun task add "TITLE"`, then: longrun resume';
    throw new LongRunError("bad-input", `Nothing was changed, so there is no pull request to open. ${advice}`);
  }
  await requireGreen(run, head);

  const { base, pushRemote } = await readCheckout(root, env);
  const pushed = await pushCommit(run, { remote: pushRemote.name, name: branch }, head);
  if (pushed.exitCode !== 0) throw gitRefused(`push ${branch} to ${pushRemote.name}`, pushed);
  const listed = await talkToRemote(run, ["ls-remote", "--", base.name, `refs/heads/${ownBranch.from}`]);
  if (listed.exitCode !== 0) throw gitRefused(`list the branches of ${base.name}`, listed);
  const { url, ...ref } = await openPullRequest(github, {
    base: base.fetch,
    baseBranch: (listed.stdout.length > 0 && ownBranch.from) || undefined,
    head: pushRemote.repository,
    branch,
    title: oneLine(/^[#\s]*([^\s<#].*)/m.exec(run.mission)?.[1] ?? goal, 100),
    body: await markdownReport(run),
  });
  const pullRequest = newPullRequest({ url, ref, head, purpose: shorten(run.mission, 3_000) });
  await run.record({ type: "pr.advanced", message: `Opened ${url}`, pullRequest });
}
