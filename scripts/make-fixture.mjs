// Writes test/fixtures/runs/VERSION: a blocked run of the built command, which every later version must open and
// resume. Run it once for each release, after `npm run build`, and never change the fixture of a released version.
import assert from "node:assert";
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { makeProject } from "../test/support/project.mjs";

process.chdir(join(import.meta.dirname, ".."));
const target = join("test/fixtures/runs", JSON.parse(readFileSync("package.json", "utf8")).version);

const AGENT = `brief=$(cat)
report() { printf %s "$1" > "$LONGRUN_REPORT"; }
case $LONGRUN_ROLE-$LONGRUN_TASK_ID-$LONGRUN_ATTEMPT in
  final-judge-*) echo '{"approved": true, "issues": []}';;
  judge-*) echo '{"score": 8, "suggestions": ["Name the season"]}';;
  *-menu-1) echo bread > menu.md;;
  *-menu-*) echo soup > menu.md
    report '{"summary": "Soup only", "decisions": [{"text": "One dish a day", "why": "a small kitchen"}]}';;
  *-about-*) echo 'We follow [the guide](https://example.org/guide). 欢迎。' > about.md;;
  *) case $brief in
    *"In euros"*) echo '4 EUR' > prices.md;;
    *) report '{"status": "blocked", "question": "Which currency?"}';;
  esac;;
esac
`;
const tasks = [
  { id: "name", title: "Choose a name", done: true },
  { id: "menu", title: "Write the menu", criteria: ["It has soup"], checks: ["grep -q soup menu.md"] },
  { id: "about", title: "Write the page about us" },
  { id: "prices", title: "List the prices", dependsOn: ["menu"], checks: ["test -s prices.md"] },
  { id: "photos", title: "Add photos", optional: true },
];

const project = makeProject({ "agent.sh": AGENT, "tasks.json": `${JSON.stringify({ tasks }, null, 2)}\n` });
try {
  const terms = ["--tasks", "tasks.json", "--deliverable", "about.md", "--check", "test ! -e draft.md"];
  await longrun(0, "init", "Write the café's site", "--name", "cafe", ...terms);
  await longrun(0, "note", "contract", "Pages are Markdown", "--protect", "agent.sh");
  await longrun(0, "note", "failed", "One long page", "--result", "too long", "--lesson", "a page a topic");
  await longrun(0, "note", "source", "https://example.org/guide", "--title", "The guide");
  await longrun(0, "checkpoint", "Before the agent");
  await longrun(3, "resume", "--foreground", "--agent", "cmd:sh agent.sh", "--judge", "cmd:sh agent.sh");
  save();
  console.log(`Wrote ${target}`);
} finally {
  await project.remove();
}

async function longrun(exit, ...args) {
  const { code, stdout, stderr } = await project.longrun(...args);
  assert.equal(code, exit, stdout + stderr);
}

/** Folders get names without a dot, which git would take for its own or ignore. */
function save() {
  rmSync(target, { recursive: true, force: true });
  mkdirSync(target, { recursive: true });
  const copy = (from, to, filter) => cpSync(join(project.root, from), join(target, to), { recursive: true, filter });
  copy(".", "files", (path) => !/\/\.(git|longrun)$/.test(path));
  copy(".longrun", "state", (path) => !path.endsWith(".gitignore"));
  copy(".git/longrun/runs", "copies");
  project.git("bundle", "create", join(process.cwd(), target, "git.bundle"), "--all");

  const paths = readdirSync(target, { recursive: true }).map((path) => join(target, path));
  const texts = paths.filter((path) => statSync(path).isFile() && !path.endsWith(".bundle"));
  // Briefs and views name the workspace. The state does not, or a run could not be moved.
  for (const path of texts.filter((one) => one.endsWith(".md")))
    writeFileSync(path, readFileSync(path, "utf8").replaceAll(project.root, "/project"));
  const everything = [project.git("fast-export", "--all"), ...texts.map((path) => readFileSync(path, "utf8"))].join();
  for (const place of [project.outside, process.cwd(), dirname(process.execPath)])
    assert(!everything.includes(place), `The fixture names ${place}`);
}
