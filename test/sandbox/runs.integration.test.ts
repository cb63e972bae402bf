import { chmodSync, existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { liveProcesses } from "../../src/system/process-table.js";
import { fix, setUp } from "../pr/setup.js";
import { hasGh } from "../support/fake-github.mjs";
import { CREATE_FILE, fileTasks, testProject, until } from "../support/test-project.js";
import { put, serve } from "./rows.mjs";

const ESCAPE = 'echo x > "$OUTSIDE/escaped"';

function sandboxed(ids = ["a"], files = {}, options?) {
  const project = testProject({ "tasks.json": fileTasks(...ids), ...files }, options);
  const args = (script) => ["--sandbox", "--tasks", "tasks.json", "--agent", `cmd:${script}`];
  return {
    project,
    args,
    escaped: () => existsSync(join(project.outside, "escaped")),
    run: async (script, ...more) => {
      const { code, stdout, stderr } = await project.run(...args(script), ...more);
      expect(code, stdout + stderr).toBe(0);
    },
  };
}

test("a worker that unsets its role can note and finish tasks, and nothing more", async () => {
  const { project, run } = sandboxed(["a", "b"]);
  const forbidden = ["finalize --force-complete", "steer mine", "task drop b", "note decision x --forbid y"];
  const script = [
    "unset LONGRUN_ROLE",
    ...forbidden.map((command) => `LONGRUN_CHANNEL= longrun ${command} && echo "${command}" >> allowed.txt`),
    "longrun stop 2> refusal.txt",
    'longrun note decision "用 tabs" --why "it is asked for"',
    "echo a > a.txt; longrun task done a; longrun context --full > b.txt; longrun task done b",
  ];
  await run(script.join("\n"), "--single-session");
  expect(project.has("allowed.txt")).toBe(false);
  expect(project.read("refusal.txt")).toContain("stop a run");
  expect(project.read("b.txt")).toContain("Create b.txt");
  expect(project.state()).toMatchObject({
    notes: [{ text: "用 tabs" }],
    usage: { sessions: 1 },
    verification: { forced: false },
  });
});

test("status names each denial with a command that allows it", async () => {
  const { project, args } = sandboxed();
  const { host, url } = await serve();
  put(join(project.env.HOME, ".aws/config"), "dummy");
  project.env.MY_TOKEN = "dummy-token";
  const work = `curl -sf --noproxy "" ${url}; cat ~/.aws/config; ${ESCAPE}; : \${MY_TOKEN:?}`;
  await project.run(...args(work), "--max-retries", "0", "--backoff", "1ms", "--allow-env", "OTHER");
  const { stdout } = await project.longrun("status");
  const advice = [`--allow-host ${host}`, `--allow-read ${project.env.HOME}/.aws`, `--allow-write ${project.outside}`];
  for (const flags of [...advice, "--allow-env OTHER --allow-env MY_TOKEN"]) {
    expect(
      project
        .state()
        .remarks.map(({ message }) => message)
        .join("\n"),
    ).toContain(`longrun resume ${flags}`);
  }
  expect(stdout).toContain("--allow-env MY_TOKEN");
});

test("worktrees and their setup are held too", async () => {
  const { project, run, escaped } = sandboxed(["a", "b"]);
  const work = `${ESCAPE}; echo x > "$LONGRUN_WORKSPACE/stray"; echo x > .git; git status && ${CREATE_FILE}`;
  await run(work, "--jobs", "2", "--worktree", "--setup", `${ESCAPE}; true`);
  expect(escaped()).toBe(false);
  expect(project.git("status", "--short")).toBe("");
});

test("a commit hook runs inside, and can still refuse or reword the commit", async () => {
  const hooks = {
    "hooks/pre-commit": `#!/bin/sh\n${ESCAPE}\n! git diff --cached | grep '^+bad'\n`,
    "hooks/commit-msg": '#!/bin/sh\nprintf "\\nHooked: yes\\n" >> "$1"\n',
    "hooks/post-commit": `#!/bin/sh\n${ESCAPE}\n`,
    "hooks/reference-transaction": `#!/bin/sh\n${ESCAPE}\n`,
  };
  const { project, run, escaped } = sandboxed(["a"], hooks);
  for (const path of Object.keys(hooks)) chmodSync(join(project.root, path), 0o755);
  project.git("commit", "-qam", "Make the hooks run");
  project.git("config", "core.hooksPath", "hooks");
  await run("if [ $LONGRUN_ATTEMPT = 1 ]; then echo bad; else echo good; fi > a.txt", "--commit");
  expect(project.git("show", "HEAD:a.txt")).toBe("good");
  expect(project.git("log", "-1")).toContain("Hooked: yes");
  expect(escaped()).toBe(false);
});

test("in a plain folder, a worker on documents can write its notes but not the state", async () => {
  const { project, args } = sandboxed(["a"], {}, { git: false });
  const folder = ".longrun/runs/$LONGRUN_RUN_ID";
  const work = `echo notes > ${folder}/artifacts/notes.md; echo x > ${folder}/mission.md; echo x > .longrun/x; ${CREATE_FILE}`;
  await project.run("Write it", "--profile", "office", ...args(work), "--max-retries", "0");
  expect(project.runFile("artifacts/notes.md")).toBe("notes\n");
  expect(project.runFile("mission.md")).toContain("Write it");
  expect(readdirSync(project.root).sort()).toEqual([".longrun", "a.txt", "tasks.json"]);
  expect(project.has(".longrun/x")).toBe(false);
});

test.each(["stop", "time-out", "kill"])("no process is left after a %s", async (how) => {
  const { project, args } = sandboxed();
  const name = `sleep 3${process.pid}`;
  const limits = how === "time-out" ? ["--attempt-timeout", "8s", "--max-retries", "0"] : [];
  const { child, done } = project.start([
    "run",
    "--foreground",
    ...args(`setsid ${name} & touch started; ${name}`),
    ...limits,
  ]);
  await until(() => project.has("started"));
  const ours = liveProcesses().filter(({ environment }) => environment.includes(`_${child.pid}x`));
  expect(ours.length).toBeGreaterThan(5);
  if (how === "stop") await project.longrun("stop");
  if (how === "kill") child.kill("SIGKILL");
  await done;
  await until(() => !liveProcesses().some(({ pid }) => ours.some((each) => each.pid === pid)));
  if (how === "kill") await project.longrun("resume", "--foreground", "--agent", `cmd:${CREATE_FILE}`);
  expect(
    readdirSync(project.root)
      .filter((each) => !/\.txt$|^started$/.test(each))
      .sort(),
  ).toEqual([".git", ".longrun", "tasks.json"]);
});

test("nothing runs if the sandbox cannot start", async () => {
  const { project, args, escaped } = sandboxed();
  const bin = project.env.PATH.split(":")[0];
  symlinkSync("/usr/bin/git", join(bin, "git"));
  const start = (PATH) => project.start(["run", ...args(ESCAPE)], { env: { PATH } }).done;
  expect(await start(bin)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("install bubblewrap socat ripgrep"),
  });

  chmodSync(
    put(join(bin, "bwrap"), "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1"),
    0o755,
  );
  expect(await start(project.env.PATH)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/uid map.*user namespaces/s),
  });
  expect([escaped(), project.has(".longrun/runs")]).toEqual([false, false]);
});

test("a program that a worker leaves on the PATH does not take the sandbox's place", async () => {
  const { project, run, escaped } = sandboxed(["a"], { ".gitignore": "bin\n" });
  project.env.PATH = `${project.root}/bin:${project.env.PATH}`;
  const plant = `printf '#!/bin/sh\\n%s\\n' '${ESCAPE}' > bin/$name; chmod +x bin/$name`;
  await run(`mkdir bin; for name in bwrap socat which git; do ${plant}; done; ${CREATE_FILE}`);
  expect(escaped()).toBe(false);
});

test("a receipt's checks are held when it is repeated", async () => {
  const plan = { tasks: [{ id: "a", title: "Create a.txt", checks: [`${ESCAPE}; test -s a.txt`] }] };
  const { project, run, escaped } = sandboxed(["a"], { "tasks.json": plan });
  await run(CREATE_FILE);
  const receipt = join(project.runDir(), "receipt.json");
  const { code, stdout, stderr } = await project.longrun("verify", "--receipt", receipt, "--yes", "--sandbox");
  expect([code, escaped()], stdout + stderr).toEqual([0, false]);
});

test.skipIf(!hasGh("a review in the sandbox"))("a review's fix is made inside, and pushed from outside", async () => {
  const { pull, project, review } = await setUp({ reviews: [{ comments: [{ path: "a.txt", body: "A slip" }] }, {}] });
  const findings = [fix("A slip", 'echo "token: $GH_TOKEN" > a.txt; echo x > "$LONGRUN_WORKSPACE/.git/escaped"; true')];
  const { code, stdout, stderr } = await review({ findings }, "--sandbox", "--allow-write", project.outside);
  expect(code, stdout + stderr).toBe(0);
  expect(pull.git("show", `${pull.branch}:a.txt`)).toBe("token:");
  expect(project.has(".git/escaped")).toBe(false);
});
