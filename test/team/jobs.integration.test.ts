import { execSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CREATE_FILE, fileTasks, isAlive, testProject, until } from "../support/test-project.js";

/** Lets a session go on only when all of these have begun, which takes several jobs. */
const meet = (...ids) =>
  `touch "$OUTSIDE/at-$LONGRUN_TASK_ID"; ${ids.map((id) => `until [ -e "$OUTSIDE/at-${id}" ]; do sleep 0.02; done`).join("; ")}`;
const linesOf = (project, name) => readFileSync(join(project.outside, name), "utf8").trim().split("\n");
const costs = (project) => project.state().tasks.map(({ attempts, retries }) => `${attempts}/${retries}`);

function expectNoWorktree(project) {
  expect(project.git("worktree", "list").split("\n")).toHaveLength(1);
  expect(readdirSync(join(project.env.HOME, ".longrun/worktrees"))).toEqual([]);
}

test("ready tasks run side by side in reused worktrees, with the dependencies at hand", async () => {
  const { tasks } = fileTasks("a", "b", "c", "d");
  tasks[3].dependsOn = ["a", "b", "c"];
  const project = testProject({ "tasks.json": { tasks }, ".gitignore": "node_modules/\n" });
  project.write({ "node_modules/dep/index.js": "", ".env": "A=1\n", "draft.txt": "not committed\n" });
  const agent = project.agent(`set -e; ${meet("a", "b")}; pwd >> "$OUTSIDE/places"
    node -e 'require("dep")'; test -s .env; test -s draft.txt
    [ "$LONGRUN_TASK_ID" != d ] || cat a.txt b.txt c.txt; ${CREATE_FILE}`);
  const { code, stdout } = await project.run("--tasks", "tasks.json", "--jobs", "2", "--agent", agent);
  expect(code, stdout).toBe(0);
  expect(costs(project)).toEqual(["1/0", "1/0", "1/0", "1/0"]);
  const places = new Set(linesOf(project, "places"));
  expect([...places].map((place) => place.startsWith(project.root))).toEqual([false, false]);
  expect(project.git("status", "--porcelain", "--", "?.txt")).toBe("?? a.txt\n?? b.txt\n?? c.txt\n?? d.txt");
  expect(project.git("log", "--oneline", "--branches").split("\n")).toHaveLength(1);
  expect(project.has("node_modules/dep/index.js")).toBe(true);
  expectNoWorktree(project);
});

test("a conflict is redone on the new base at no cost, and a worker's tick is no conflict", async () => {
  const box = (id) => `- [ ] Add ${id}\n  - check: \`grep -q ${id} list.txt\`\n`;
  const project = testProject({
    "list.txt": "start\n",
    "tasks.md": `${box("pears")}${box("plums")}- [ ] Add figs\n- [ ] Add dates\n`,
  });
  const agent = project.agent(`fruit=$(sed -n 's/^Add //p' "$BRIEF" | head -1); LONGRUN_TASK_ID=$fruit
    ${meet("pears", "plums", "figs", "dates")}
    sed "s/\\[ \\] Add $fruit/[x] Add $fruit/" tasks.md > ticked; mv ticked tasks.md
    case $fruit in p*) echo $fruit >> list.txt;; *) echo yes > $fruit.txt;; esac`);
  const { code, stdout } = await project.run("--tasks", "tasks.md", "--jobs=4", "--max-retries=0", "--agent", agent);
  expect(code, stdout).toBe(0);
  expect(project.read("list.txt").trim().split("\n").sort()).toEqual(["pears", "plums", "start"]);
  expect(costs(project).sort()).toEqual(["1/0", "1/0", "1/0", "2/0"]);
  expect(project.read("tasks.md")).not.toContain("[ ]");
  const loser = project.state().tasks.find(({ attempts }) => attempts === 2);
  const [, base, tree] = /conflicts with .* list.txt.* git diff (\w+) (\w+)/.exec(project.brief(loser.id, 2));
  expect(project.git("diff", base, tree)).toContain(`+${loser.title.slice(4)}`);
});

test("a red merge costs a retry, and both sides' work is there for it", async () => {
  const project = testProject({ "tasks.json": fileTasks("a", "b") });
  const agent = project.agent(`${meet("a", "b")}
    if [ "$LONGRUN_ATTEMPT" = 1 ]; then ${CREATE_FILE}; else cat a.txt b.txt > peace.txt; fi`);
  const check = "! test -e a.txt || ! test -e b.txt || test -s peace.txt";
  const { code, stdout } = await project.run("--tasks=tasks.json", "--jobs=2", "--check", check, "--agent", agent);
  expect(code, stdout).toBe(0);
  expect(costs(project).sort()).toEqual(["1/0", "2/1"]);
  expect(project.read("peace.txt")).toBe("a\nb\n");
});

test("after a crash, resume keeps the edits in flight and leaves no process or worktree", async () => {
  const project = testProject({ "tasks.json": fileTasks("a", "b") });
  const agent = project.agent(`if [ "$LONGRUN_ATTEMPT" != 1 ]; then ${CREATE_FILE}; exit; fi
    echo half > "$LONGRUN_TASK_ID.half"; echo $$ >> "$OUTSIDE/pids"; exec sleep 300`);
  const { child, done } = project.start(["run", "--foreground", "--tasks=tasks.json", "--jobs=2", "--agent", agent]);
  await until(() => linesOf(project, "pids").length === 2);
  child.kill("SIGKILL");
  await done;
  const { code, stdout } = await project.longrun("resume", "--foreground");
  expect(code, stdout).toBe(0);
  expect(["a.half", "b.half", "a.txt", "b.txt"].filter(project.has)).toHaveLength(4);
  expect(costs(project)).toEqual(["2/0", "2/0"]);
  expect(linesOf(project, "pids").filter(isAlive)).toEqual([]);
  expectNoWorktree(project);
});

test("a blocked task leaves the folder clean for the others, in a folder that is no repository", async () => {
  const project = testProject({ "tasks.json": fileTasks("a", "b") }, { git: false });
  const agent = project.agent(`[ "$LONGRUN_TASK_ID" = a ] && echo try > wrong.txt || ${CREATE_FILE}`);
  const { code, stdout } = await project.run("--tasks=tasks.json", "--jobs=2", "--max-retries=1", "--agent", agent);
  expect(code, stdout).toBe(3);
  expect([project.has("b.txt"), project.has("wrong.txt")]).toEqual([true, false]);
  expect(project.state().remarks).toEqual([expect.objectContaining({ message: expect.stringContaining("wrong.txt") })]);
});

test("--setup runs once a worktree in place of links, and what it makes is nobody's work", async () => {
  const project = testProject({ "tasks.json": fileTasks("a", "b", "c"), "lock.txt": "1\n" });
  project.write({ "node_modules/theirs/index.js": "" });
  const agent = project.agent(`test -s tool && test -d node_modules/ours && ! test -e node_modules/theirs || exit 1
    ${CREATE_FILE}`);
  const setup = `test -e "$OUTSIDE/online" || { echo no network; exit 1; }
    pwd >> "$OUTSIDE/setups"; mkdir -p node_modules/ours; pwd > tool; pwd > lock.txt`;
  const failed = await project.run("--tasks=tasks.json", "--jobs=2", "--setup", setup, "--agent", agent);
  expect([failed.code, project.state().reason.message]).toEqual([4, expect.stringMatching(/--setup.*no network/s)]);
  expectNoWorktree(project);

  writeFileSync(join(project.outside, "online"), "");
  const { code, stdout } = await project.longrun("resume", "--foreground");
  expect(code, stdout).toBe(0);
  expect(linesOf(project, "setups")).toHaveLength(2);
  expect(project.state().tasks.map(({ work }) => work.files)).toEqual([["a.txt"], ["b.txt"], ["c.txt"]]);
  expect(existsSync(join(project.root, "node_modules/ours"))).toBe(false);
});

test("an install in a worktree leaves the user's node_modules as it was", async () => {
  const tool = (name) => ({ [`${name}/package.json`]: { name, version: "1.0.0", bin: "x.js" }, [`${name}/x.js`]: "" });
  const files = { ...tool("one"), ...tool("two"), "package.json": {}, ".gitignore": "node_modules/\n" };
  const project = testProject({ ...files, "tasks.json": fileTasks("a") });
  const install = "npm install --offline --no-audit --no-update-notifier --install-links";
  const inProject = (script) => execSync(script, { cwd: project.root, env: project.env, encoding: "utf8" });
  const listing = () => inProject("find node_modules | sort; cat node_modules/.package-lock.json");
  inProject(`${install} ./one`);
  const before = listing();
  const agent = project.agent(`${install} ./two && test -e node_modules/.bin/two && ${CREATE_FILE}`);
  const { code, stdout } = await project.run("--tasks=tasks.json", "--jobs=2", "--max-retries=0", "--agent", agent);
  expect(code, stdout).toBe(0);
  expect(listing()).toBe(before);
});

test("refused work is uncommitted in the next worktree, and outlives git gc while the run is paused", async () => {
  const project = testProject({ "tasks.json": fileTasks("a"), "old.txt": "old\n" });
  const agent = project.agent(`if [ $LONGRUN_ATTEMPT = 1 ]; then echo x | tee old.txt > new.txt; exit; fi
    git status --porcelain > "$OUTSIDE/seen"; git restore old.txt; ${CREATE_FILE}`);
  expect((await project.run("--tasks=tasks.json", "--jobs=2", "--max-sessions=1", "--agent", agent)).code).toBe(4);
  project.git("gc", "--quiet", "--prune=now");
  expect((await project.longrun("resume", "--foreground", "--max-sessions=2")).code).toBe(0);
  expect([project.read("../seen"), project.read("old.txt")]).toEqual([" M old.txt\n?? new.txt\n", "old\n"]);
});

test("work that waits for the judge outlives git gc, and a rewind that is undone", async () => {
  const project = testProject({ "tasks.json": fileTasks("a", "b") });
  const agent = project.agent(`${CREATE_FILE}; touch "$OUTSIDE/$LONGRUN_TASK_ID"`);
  const judge = project.agent('until [ -e "$OUTSIDE/a" ] && [ -e "$OUTSIDE/b" ]; do sleep 0.02; done; exit 1');
  expect((await project.run("--tasks=tasks.json", "--jobs=2", "--agent", agent, "--judge", judge)).code).toBe(4);
  const waiting = project.has("a.txt") ? "b" : "a";
  const patch = async () => (await project.longrun("diff", waiting)).stdout;
  project.git("gc", "--quiet", "--prune=now");
  expect(await patch()).toContain(`+${waiting}\n`);
  const { saved } = (await project.longrun("rewind", "c1", "--json")).json();
  project.git("gc", "--quiet", "--prune=now");
  await project.longrun("rewind", saved.id);
  expect(await patch()).toContain(`+${waiting}\n`);
});

test("by hand, a stopped job's work is taken up, or else set aside by name", async () => {
  const project = testProject({ "tasks.json": fileTasks("a", "b") });
  const agent = project.agent(`${CREATE_FILE}; touch "$OUTSIDE/$LONGRUN_TASK_ID"; exec sleep 60`);
  const running = project.run("--tasks=tasks.json", "--jobs=2", "--agent", agent);
  await until(() => project.has("../a") && project.has("../b"));
  await project.longrun("stop");
  await running;
  expect([(await project.longrun("task", "done", "a")).code, project.read("a.txt")]).toEqual([0, "a\n"]);
  project.write({ "b.txt": "mine\n" });
  const done = await project.longrun("task", "done", "b");
  expect(done).toMatchObject({ code: 0, stdout: expect.stringContaining("b.txt set aside in checkpoint") });
  expect(project.read("b.txt")).toBe("mine\n");
});

test("one session may ask about several tasks at once, and each is checked", async () => {
  const project = testProject({ "tasks.json": fileTasks("a", "b", "c") });
  const agent = project.agent(`for id in a b c; do echo $id > $id.txt; done
    for id in a b c; do (longrun task done $id; echo $? >> "$OUTSIDE/exits") & done; wait`);
  expect((await project.run("--tasks=tasks.json", "--single-session", "--agent", agent)).code).toBe(0);
  expect(project.read("../exits")).toBe("0\n0\n0\n");
});
