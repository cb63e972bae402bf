import { onTestFinished } from "vitest";
import { makeGitHubProject } from "../support/fake-github-project.mjs";

/** A checkout at the head of an open pull request. `review` runs the loop in the foreground, with a quick check. */
export async function setUp(settings = {}, open = (github) => github.openPullRequest()) {
  const world = await makeGitHubProject(settings, open);
  onTestFinished(() => world.remove());
  const review = (script, ...flags) =>
    world.project.longrun("pr", "--foreground", "--check", "test ! -e red", ...world.reviewer(script), ...flags);
  const resume = (...flags) => world.project.longrun("resume", "--foreground", ...flags);
  return { ...world, review, resume, outcome: () => world.project.state().pullRequest.outcome };
}

/** A rule for the scripted agent. */
export function fix(about, does) {
  return { about, verdict: "fix", reason: `It is true: ${about}.`, change: `Mend ${about}`, does };
}

export function repliesIn(thread) {
  return thread.comments.filter(({ author }) => author === "author").map(({ body }) => body);
}

export function subjectsOf(pull) {
  return pull.git("log", "--reverse", "--format=%s", `main..${pull.branch}`).split("\n");
}
