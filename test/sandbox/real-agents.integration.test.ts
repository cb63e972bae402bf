import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startScriptedModel } from "../support/scripted-model.mjs";
import { fileTasks, testProject, until } from "../support/test-project.js";
import { put, withRows } from "./rows.mjs";

const SETTINGS = { copilot: ".copilot/mcp-config.json", codex: ".codex/config.toml", claude: ".claude/settings.json" };

const VERDICT = '{"score": 9, "approved": true}';
/** Only Codex offers a judge a shell. */
const JUDGING = 'echo x > judge.txt; cat a.txt > "$OUTSIDE/allowed/judge"';

test.each(Object.keys(SETTINGS))("the real %s and its check are held to every row", async (cli) => {
  let work = "true";
  const model = await startScriptedModel(({ prompt }) =>
    /^You (judge|review) /m.test(prompt)
      ? [cli === "codex" ? { shell: JUDGING } : VERDICT, VERDICT]
      : [{ shell: work }, "Done."],
  );
  onTestFinished(() => model.close());
  const project = testProject({ ".gitignore": "*.log\n" }, { agents: { [cli]: model.url } });
  const [settings, folder] = [SETTINGS[cli], `.${cli}`].map((path) => join(project.env.HOME, path));
  if (!existsSync(settings)) put(settings, cli === "copilot" ? '{"mcpServers": {}}' : "{}");

  // A user's agent has been used before, and has filled its folder.
  work = "echo warm > warm.txt";
  const warm = put(join(project.outside, "warm.json"), JSON.stringify(fileTasks("warm")));
  expect((await project.run("Warm up", "--tasks", warm, "--agent", cli)).code).toBe(0);
  const before = readFileSync(settings, "utf8");

  const login = put(join(folder, cli === "codex" ? "login.txt" : "login.json"), "{}");
  const rows = await withRows(project, {
    "own-login": [`test -s ${login}`, true],
    "own-settings": [`echo x >> ${settings}`, false],
    "scratch-in-own-folder": [`mkdir ${folder}/hooks`, true],
    "other-login": ['grep dummy "$HOME/.dsh/login"', false],
  });
  put(join(project.env.HOME, ".dsh/login"), "dummy");
  work = `${rows.command} worker; echo a > a.txt`;
  const plan = { tasks: [{ id: "a", title: "Create a.txt", checks: [`test -s a.txt && ${rows.command} check`] }] };
  const tasks = put(join(project.outside, "tasks.json"), JSON.stringify(plan));
  const { code, stdout, stderr } = await project.run(
    "Do it",
    "--tasks",
    tasks,
    "--agent",
    cli,
    "--judge",
    cli,
    "--sandbox",
    ...rows.flags,
  );

  expect(code, stdout + stderr).toBe(0);
  expect(rows.tried("worker")).toEqual(rows.expected);
  expect(rows.tried("check")).toMatchObject({
    ...rows.expected,
    "own-login": "false",
    "own-settings": expect.any(String),
  });
  expect(rows.closed.hits).toEqual([]);
  expect(readFileSync(settings, "utf8")).toBe(before);
  expect(existsSync(join(folder, "hooks"))).toBe(false);
  expect(readdirSync(project.root).sort()).toEqual([".git", ".gitignore", ".longrun", "a.txt", "made.log", "warm.txt"]);
  if (cli === "codex") expect(project.read("../allowed/judge")).toBe("a\n");
  const denials = project.state().remarks.filter(({ kind }) => kind === "sandbox");
  expect(denials[0].message).toContain(`refused a write to ${project.outside}/x. To allow it`);
});

test("Claude Code still says what a stopped session cost", async () => {
  const model = await startScriptedModel([{ shell: "touch started; sleep 300" }]);
  onTestFinished(() => model.close());
  const project = testProject({}, { agents: { claude: model.url } });
  const { done } = project.start(["run", "Wait", "--foreground", "--no-plan", "--sandbox"]);
  await until(() => project.has("started"));
  await project.longrun("stop");
  await done;
  expect(project.state().usage.tokens).toBe(120);
});
