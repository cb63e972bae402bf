import { makeGitHubProject } from "./fake-github-project.mjs";
import { CALCULATOR } from "./project.mjs";

const FINDINGS = [
  {
    about: "divides by zero",
    verdict: "fix",
    reason: "`mean([])` gave NaN.",
    change: "Throw a RangeError for an empty list.",
    does: `cat > mean.js <<'END'
// The median of a list.
export function mean(list) {
  if (list.length === 0) throw new RangeError("The list is empty.");
  return list.reduce((sum, one) => sum + one, 0) / list.length;
}
END`,
  },
  {
    about: "strategy class",
    verdict: "decline",
    reason: "There is one kind of average, so a class would add only indirection. A second kind would change that.",
  },
  {
    about: "says median",
    verdict: "drift",
    reason: "The comment named the median.",
    change: "Make the comment say mean.",
    does: "sed 's/The median/The mean/' mean.js > mean.new && mv mean.new mean.js",
  },
];

const MISSION = `echo 'export const add = (a, b) => a + b;
export const double = (a) => a * 2;' > calc.js
echo '// The median of a list.
export const mean = (list) => list.reduce((sum, one) => sum + one, 0) / list.length;' > mean.js`;

/**
 * A mission that becomes a pull request and goes through three rounds: a fix, a decline and a person's thread; then a
 * finding with no thread; then a clean review. The supervisor is killed just after GitHub has taken its first reply.
 * `watch` is given each command before its end is awaited.
 */
export async function tellStory(watch = () => {}, onReady = () => {}) {
  const reviews = [
    ({ pull }) => {
      pull.addThread({ author: "maintainer", path: "calc.js", body: "Should this file move to lib/?" });
      const bodies = ["An empty list divides by zero.", "Consider a strategy class for averages."];
      return { comments: bodies.map((body) => ({ path: "mean.js", line: 2, body })) };
    },
    { missed: [{ path: "mean.js", line: 1, body: "The comment says median.\nThe function gives the mean." }] },
    {},
  ];
  const world = await makeGitHubProject({ files: CALCULATOR, reviews });
  onReady(world);
  const { github, project, reviewer } = world;
  const start = (args) => {
    const command = project.start([...args, "--foreground"]);
    watch(command, args);
    return command;
  };

  const flags = reviewer({ mission: MISSION, findings: FINDINGS });
  const first = start(["Mend add, and add mean", "--pr", "--no-plan", ...flags]);
  github.after("Reply", async () => {
    first.child.kill("SIGKILL");
    await first.done;
  });
  const killed = await first.done;
  return { ...world, killed, resumed: await start(["resume"]).done };
}
