import { LongRunError } from "../core/errors.js";
import { newPullRequest } from "../core/pull-request-rules.js";
import { oneLine, shorten } from "../core/text.js";
import { words } from "../core/words/index.js";
import { gitOf } from "../engine/checkout.js";
import { headOf } from "../git/git.js";
import type { Run } from "../store/run.js";
import { gitRefused, pushCommit, talkToRemote } from "./branch.js";
import { descriptionOf } from "./description.js";
import type { GitHub } from "./github/client.js";
import { openPullRequest } from "./github/open.js";
import { readCheckout, remoteAt } from "./github/remotes.js";
import { requireGreen } from "./push.js";

/** Pushes a finished mission and opens its pull request. After a kill, it finds the one that it opened. */
export async function open(run: Run, github: GitHub): Promise<void> {
  const { ownBranch, branch, start, goal } = run.state;
  const { root, env } = run.folder.workspace;
  if (!ownBranch) throw new LongRunError("bad-input", words("pr.no-branch"));
  if (branch !== ownBranch.name)
    throw new LongRunError("bad-input", words("pr.wrong-branch", { branch: ownBranch.name }));
  const head = await headOf(gitOf(run));
  if (!head || head === start?.head) throw new LongRunError("bad-input", words("pr.nothing-changed"));
  await requireGreen(run, head);

  const checkout = await readCheckout(root, env);
  const { base, pushRemote } = checkout;
  const pushed = await pushCommit(run, { remote: pushRemote.name, name: branch }, head);
  if (pushed.exitCode !== 0) throw gitRefused("push", pushed);
  const listed = await talkToRemote(run, ["ls-remote", "--", remoteAt(checkout, base), `refs/heads/${ownBranch.from}`]);
  const { url, ...ref } = await openPullRequest(github, {
    base,
    baseBranch: (listed !== "" && ownBranch.from) || undefined,
    head: pushRemote.repository,
    branch,
    title: oneLine(/^[#\s]*([^\s<#].*)/m.exec(run.mission)?.[1] ?? goal, 100),
    body: await descriptionOf(run, base),
  });
  const pullRequest = newPullRequest({ url, ref, head, purpose: shorten(run.mission, 3_000) });
  await run.record({ type: "pr.advanced", ...words("pr.opened", { url }), pullRequest });
}
