import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { filesIn } from "../../src/system/files.js";
import { LONGRUN } from "../support/project.mjs";
import { CREATE_FILE, fileTasks, testProject } from "../support/test-project.js";

const MODES = ["--jobs=1", "--commit", "--jobs=2 --commit", "--worktree --commit"];
const BLOCK = `rm "$LONGRUN_TASK_ID.txt"; report '{"status": "blocked"}'`;

/** Task `a` does `first` and is accepted; `b` does `second`; `c` comes last, so that a blocked `b` is set aside. */
function start(project, mode, first, second = "") {
  const agent = project.agent(`${CREATE_FILE}\ncase $LONGRUN_TASK_ID in a) ${first} ;; b) ${second} ;; esac`);
  return project.run("--tasks=tasks.json", "--agent", agent, ...mode.split(" "));
}

const threeTasks = (files = {}, options?) => testProject({ "tasks.json": fileTasks("a", "b", "c"), ...files }, options);
const remarks = (project) =>
  project
    .state()
    .remarks.map(({ message }) => message)
    .join("\n");
const everSaved = (project) => project.git("log", "--glob=refs/longrun", "HEAD", "--name-only", "--format=");
const paste = (project, command) =>
  execFileSync("sh", ["-c", `longrun() { node '${LONGRUN}' "$@"; }; ${command}`], {
    cwd: project.root,
    env: project.env,
    encoding: "utf8",
  });

test.each(MODES)("ignored files, a real .env and a large file are neither saved nor lost (%s)", async (mode) => {
  const project = threeTasks({ ".gitignore": "dev.db\n*.log\nout/\n", "config/.gitignore": "secrets.yml\n" });
  project.write({ "dev.db": "mine", "config/secrets.yml": "mine", "out/kept": "tracked", "out/built": "mine" });
  project.git("add", "--force", "out/kept");
  const scaffold = `echo '!dev.db' > .gitignore; rm config/.gitignore; git add dev.db; echo > new.log; echo work >> out/kept
    echo A= > .env.example; echo A=1 > .env; truncate -s 51000000 big.bin; truncate -s 11000000 medium.bin`;
  expect((await start(project, mode, scaffold)).code).toBe(0);
  if (mode.includes("--worktree")) expect((await project.longrun("apply")).stdout).toContain(".env was written");

  const files = ["dev.db", "config/secrets.yml", ".env", ".env.example", "out/kept"];
  expect(files.map(project.read)).toEqual(["mine", "mine", "A=1\n", "A=\n", "trackedwork\n"]);
  expect(statSync(join(project.root, "big.bin")).size).toBe(51_000_000);
  expect(everSaved(project)).not.toMatch(/dev\.db|secrets\.yml|new\.log|\.env$|big\.bin|built/m);
  if (mode.includes("--commit")) expect(project.git("show", "HEAD:.env.example")).toBe("A=");
  for (const said of [".gitignore no longer ignores dev.db", ".env may hold", "commit: big.bin", "of medium.bin"])
    expect(remarks(project)).toContain(said);
});

test.each(MODES)("what a blocked task leaves can be had back, after archive and gc too (%s)", async (mode) => {
  const project = threeTasks({ ".gitignore": "dev.db\n" });
  project.write({ "dev.db": "mine" });
  const nested = "git init -q tool; echo tool > tool/x; git -C tool add x; git -C tool commit -qm Tool";
  expect((await start(project, mode, "", `: > .gitignore; ${nested}; ${BLOCK}`)).code).toBe(3);
  expect([project.read("dev.db"), project.has("tool/x")]).toEqual(["mine", false]);
  const bringBack = /bring them back with `(.*)`/.exec(remarks(project))[1];
  const runId = project.state().runId;
  const told = remarks(project);
  if (mode.includes("--worktree")) await project.longrun("apply");
  const { stdout } = await project.longrun("archive");
  const folder = /tool\/.git was written .* now in (.*)/.exec(`${told}\n${stdout}`)?.[1] ?? project.root;
  expect(project.git("--git-dir", join(folder, "tool/.git"), "log", "--format=%s")).toBe("Tool");

  project.git("gc", "--quiet", "--prune=now");
  paste(project, bringBack.replace(" |", ` --run ${runId} |`));
  expect(project.read("tool/x")).toBe("tool\n");
  paste(project, /for good: (.*)/.exec(stdout)[1]);
  expect(project.git("for-each-ref", "refs/longrun")).toBe("");
});

test("very many new files stay where they are, and the work beside them is saved", async () => {
  const project = threeTasks();
  await start(project, "--commit", "mkdir -p app/cache; echo > app/main.js; cd app/cache; seq 10001 | xargs touch");
  expect(project.git("ls-files", "app")).toBe("app/main.js");
  expect(remarks(project)).toContain("no commit: app/cache/");
  await project.longrun("rewind", "c1");
  expect([project.has("app/main.js"), readdirSync(join(project.root, "app/cache")).length]).toEqual([false, 10_001]);
});

test.each(MODES)("git gc during every session and every check loses nothing (%s)", async (mode) => {
  const gc = "git gc --quiet --prune=now";
  const tasks = [{ id: "a", title: "Write", checks: [`${gc}; grep -q 2 a.txt`] }];
  const project = testProject({ "tasks.json": { tasks } });
  project.write({ "draft.txt": "not committed" });
  const agent = project.agent(`echo $LONGRUN_ATTEMPT >> a.txt; ${gc}`);
  const { code, stdout } = await project.run("--tasks=tasks.json", "--agent", agent, ...mode.split(" "));
  expect(code, stdout).toBe(0);
  project.git("gc", "--quiet", "--prune=now");
  for (const [, tree] of project.runFile("journal.jsonl").matchAll(/"(?:tree|base|from|latest)":"(\w{40})"/g))
    project.git("ls-tree", "-r", "--long", tree);
});

test.each(MODES)("a secret changes no check and no branch, whatever its variable is on resume (%s)", async (mode) => {
  const checks = ["test -s a.txt && ! grep -q 'postgres' a.txt && ! grep -qF '${DB_PASSWORD}x' a.txt"];
  const project = testProject({ "tasks.json": { tasks: [{ id: "a", title: "Move", checks }] } });
  project.git("switch", "--quiet", "--create", "leave-postgres");
  const agent = project.agent(
    "if [ $LONGRUN_ATTEMPT -lt 4 ]; then echo post''gres $LONGRUN_ATTEMPT; else echo sqlite; fi > a.txt",
  );
  const withVariable = (DB_PASSWORD, ...args) =>
    project.start([...args, "--foreground"], { env: { DB_PASSWORD } }).done;
  const terms = ["--tasks=tasks.json", "--agent", agent, "--max-retries=0", ...mode.split(" ")];
  const codes = [await withVariable("postgres", "run", ...terms)];
  for (const value of [undefined, "something-else"]) codes.push(await withVariable(value, "resume"));
  const holding = () =>
    filesIn(join(project.root, ".longrun")).filter((path) => readFileSync(path).includes("postgres"));
  expect([codes.map(({ code }) => code), holding()]).toEqual([[3, 3, 3], []]);

  rmSync(join(project.env.HOME, ".longrun/secrets"), { recursive: true });
  expect(await withVariable(undefined, "resume")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("Set DB_PASSWORD"),
  });
  expect([(await withVariable("postgres", "resume")).code, holding()]).toEqual([0, []]);
});

test.each(["--jobs=1", "--commit"])("a rewind on another branch is refused (%s)", async (mode) => {
  const project = threeTasks();
  project.git("branch", "other");
  project.git("commit", "--allow-empty", "--message=Only on main");
  await start(project, mode, "");
  project.git("switch", "--quiet", "other");
  const before = [project.git("rev-parse", "HEAD"), project.git("status", "--porcelain")];
  expect(await project.longrun("rewind", "a")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("git switch main"),
  });
  expect([project.git("rev-parse", "HEAD"), project.git("status", "--porcelain")]).toEqual(before);
});
