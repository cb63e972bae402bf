// An issue becomes a green, reviewed pull request: the real gh and git, a GitHub on loopback and a scripted agent.
import which from "which";
import { tellStory } from "../test/support/fake-github-story.mjs";

if (!which.sync("gh", { nothrow: true })) {
  console.error("This demo needs the GitHub CLI on PATH: https://cli.github.com. It uses no login and no network.");
  process.exit(2);
}

function show({ child, done }, args) {
  console.log(`\n$ longrun ${args[0] === "resume" ? "resume" : args.slice(0, 3).join(" ")}`);
  child.stdout.pipe(process.stdout, { end: false });
  child.stderr.pipe(process.stderr, { end: false });
  void done.then(({ code }) => code === null && console.log("[killed, just after GitHub took the first reply]"));
}

let world;
try {
  const { github, resumed } = await tellStory(show, (made) => (world = made));
  const [pull] = github.pulls;
  const said = ({ author, body }) =>
    `  ${author}: ${body
      .replace(/<!--.*?-->/, "")
      .trim()
      .replace(/\n+/g, "\n    ")}`;
  console.log(
    `\nOn GitHub: ${pull.title} (${pull.body.split("\n")[0]})\n\n${pull.git("log", "--format=%h %s", `main..${pull.branch}`)}`,
  );
  for (const { path, line, isResolved, comments } of pull.threads)
    console.log([`\n${path}:${line} (${isResolved ? "resolved" : "open"})`, ...comments.map(said)].join("\n"));
  console.log(["\nThe conversation", ...pull.comments.map(said)].join("\n"));
  process.exitCode = resumed.code;
} finally {
  await world?.remove();
}
