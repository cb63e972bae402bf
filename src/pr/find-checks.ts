import * as z from "zod";
import { turnFor } from "../core/limits.js";
import { remarkMade } from "../core/records.js";
import { type Words, words } from "../core/words/index.js";
import { gitOf } from "../engine/checkout.js";
import { askForVerdict } from "../engine/verdict.js";
import { readFileAt } from "../git/trees.js";
import template from "../roles/prompts/find-checks.md?raw";
import { clip, type Material } from "../roles/render.js";
import type { Form } from "../roles/verdict.js";
import type { Run } from "../store/run.js";
import { talkToRemote } from "./branch.js";
import type { GitHub } from "./github/client.js";
import { readCheckout, remoteAt } from "./github/remotes.js";
import { readPullRequest } from "./github/snapshot.js";

const DOCUMENT =
  /^(?:(?:\.github|docs)\/)?(?:AGENTS|CLAUDE|CONTRIBUTING|README|copilot-instructions)(?:\.md|\.rst|\.txt)?$/i;
const ABOUT_CHECKS = /test|check|lint|build|verif|\brun\b|`|测试|检查/i;

const Commands: Form<{ commands: string[] }> = {
  key: "commands",
  schema: z.object({ commands: z.array(z.string().trim().min(1)) }),
  worth: () => 0,
};

/**
 * Asks the planner for the checks of a repository whose files show none. They will be run, and a pull request may be a
 * stranger's, so a command counts only if it stands in a document of the base branch.
 */
export async function findChecks(run: Run, github: GitHub): Promise<void> {
  const documents = await documentsAt(run, await baseCommit(run, github));
  if (documents.length === 0) return found(run, []);
  const answer = await askForVerdict(run, "planner", Commands, template, documents, { task: "checks" });
  if ("problem" in answer) {
    // A limit is waited for, and the question is put again.
    if (turnFor(run.state, "planner", run.clock.now()).type !== "go") return;
    return found(run, [], words("pr.checks.not-asked", { problem: answer.problem }));
  }
  const isWritten = (command: string): boolean => documents.some(({ text }) => text.includes(command));
  const commands = [...new Set(answer.verdict.commands.filter(isWritten))].slice(0, 5);
  await found(run, commands, commands.length > 0 ? words("pr.checks.found", { commands }) : undefined);
}

async function found(run: Run, projectCommands: string[], said?: Words): Promise<void> {
  await run.record({ type: "pr.prepared", projectCommands }, ...(said ? [remarkMade("notice", said)] : []));
}

/** A mission has not left its base yet. A pull request's base may never have been fetched. */
async function baseCommit(run: Run, github: GitHub): Promise<string> {
  const { root, env } = run.folder.workspace;
  if (!run.state.pullRequest) return "HEAD";
  const { ref, baseRefOid } = await readPullRequest(github, run.state.pullRequest.ref);
  if ((await gitOf(run).try(["cat-file", "-e", baseRefOid])).exitCode !== 0) {
    const remote = remoteAt(await readCheckout(root, env), ref);
    await talkToRemote(run, ["fetch", "--quiet", "--no-tags", "--", remote, baseRefOid]);
  }
  return baseRefOid;
}

async function documentsAt(run: Run, commit: string): Promise<Material[]> {
  const listed = await gitOf(run).run(["ls-tree", "-z", "--name-only", commit, "--", ".", ".github/", "docs/"]);
  const read = async (heading: string): Promise<Material> => ({
    heading,
    text: clip(String((await readFileAt(gitOf(run), commit, heading)) ?? ""), 20_000),
  });
  const paths = listed.split("\0").filter((path) => DOCUMENT.test(path));
  return (await Promise.all(paths.map(read))).filter(({ text }) => ABOUT_CHECKS.test(text));
}
