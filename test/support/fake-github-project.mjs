import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import which from "which";
import { HOST, startFakeGitHub } from "./fake-github.mjs";
import { makeProject } from "./project.mjs";

const AGENT = fileURLToPath(new URL("fake-github-agent.mjs", import.meta.url));

/**
 * A project that is a clone of a repository on the loopback GitHub. `open(github)` may open a pull request, whose
 * branch is then checked out. `reviewer(script)` gives the flags for an agent as in fake-github-agent.mjs.
 */
export async function makeGitHubProject(settings, open) {
  const github = await startFakeGitHub(settings);
  const pull = open?.(github);
  const project = makeProject({}, { git: false });
  const { HOME, PATH: _, ...toGitHub } = github.env;
  appendFileSync(join(project.env.HOME, ".gitconfig"), readFileSync(join(HOME, ".gitconfig")));
  Object.assign(project.env, toGitHub, { GH_BIN: which.sync("gh") });
  project.git("clone", "--branch", pull?.branch ?? "main", `https://${HOST}/${pull?.head ?? "acme/widgets"}.git`, ".");
  return {
    github,
    pull,
    project,
    reviewer: (script) => {
      const path = join(project.outside, "script.json");
      writeFileSync(path, JSON.stringify(script));
      return ["--agent", project.agent(`BRIEF="$BRIEF" node '${AGENT}' '${path}'`), "--review-poll", "50ms"];
    },
    remove: async () => {
      await project.remove();
      await github.close();
    },
  };
}
