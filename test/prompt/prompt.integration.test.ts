import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { parse } from "shell-quote";
import { expect, test } from "vitest";
import { LONGRUN } from "../support/project.mjs";
import { CALCULATOR, CREATE_FILE, fileTasks, isAlive, testProject, until } from "../support/test-project.js";

const PLAN = {
  goal: "Two files greet the reader.",
  deliverables: ["a.txt"],
  checks: ["test -s a.txt"],
  limits: ["Leave the README alone."],
  ...fileTasks("a", "b"),
};
const answers = (plan) => `cat <<'END'\nHere it is: ${JSON.stringify(plan)}\nEND`;
const lastLine = (text) => text.trimEnd().split("\n").at(-1);

test("an idea becomes a file whose edited tasks run, by the printed command, without being planned again", async () => {
  const project = testProject();
  const agent = project.agent(`if [ "$LONGRUN_ROLE" = planner ]; then\n${answers(PLAN)}\nelse ${CREATE_FILE}; fi`);

  const { code, stdout } = await project.longrun("prompt", "some greetings", "--agent", agent);

  expect(code).toBe(0);
  expect(project.brief("", 1, "planner")).toContain("some greetings");
  expect(readdirSync(project.root).sort()).toEqual([".git", "mission-how-to-run.md", "mission.md"]);
  const text = project.read("mission.md");
  expect(stdout).toContain(text);
  for (const part of [PLAN.goal, ...PLAN.limits, "## Deliverables\n\n- `a.txt`"]) expect(text).toContain(part);
  expect(project.read("mission-how-to-run.md")).toContain(lastLine(stdout));

  const edited = `${text}- [ ] Create c.txt {#c}\n  - check: \`test -s c.txt\`\n`;
  project.write({ "mission.md": `\uFEFF${edited.replaceAll("\n", "\r\n")}` });
  const [program, ...args] = parse(lastLine(stdout));
  expect(program).toBe("longrun");
  expect((await project.longrun(...args, "--foreground")).code).toBe(0);

  expect(project.state()).toMatchObject({
    goal: PLAN.goal,
    name: "two-files-greet-the-reader",
    completedWorkstreams: ["a", "b", "c"],
    deliverables: ["a.txt"],
    options: { checks: ["test -s a.txt"] },
    usage: { sessions: 3 },
  });
});

test("a Chinese idea gets Chinese names in the current folder, and a second one overwrites nothing", async () => {
  const project = testProject({ ...CALCULATOR, "docs/待执行 Prompt.md": "mine" });
  const planner = project.agent(answers({ ...PLAN, goal: "调研博客系统。", profile: "research" }));
  const cwd = join(project.root, "docs");
  symlinkSync("gone", join(cwd, "待执行 Prompt 使用说明 2.md"));

  const alias = LONGRUN.replace("longrun.js", "longrun-prompt.js");
  const args = [alias, "调研一下博客系统", "--planner", planner, "--json"];
  const written = JSON.parse(execFileSync(process.execPath, args, { cwd, env: project.env, encoding: "utf8" }));

  expect(written).toMatchObject({
    file: join(cwd, "待执行 Prompt 3.md"),
    noteFile: join(cwd, "待执行 Prompt 使用说明 3.md"),
    command: "longrun run -f '待执行 Prompt 3.md' --profile research",
    checks: ["npm test", "test -s a.txt"],
  });
  expect(project.read("docs/待执行 Prompt.md")).toBe("mine");
  const preview = await project.start([...parse(written.command).slice(1), "--dry-run", "--json"], { cwd }).done;
  expect(preview.json()).toMatchObject({ profile: "research", naming: { language: "zh" }, tasks: PLAN.tasks });
});

test("an unusable plan is asked for again with the reason, in a folder that is no repository", async () => {
  const project = testProject({}, { git: false });
  const planner = project.agent(`if [ "$LONGRUN_ATTEMPT" = 1 ]; then echo Hmm; else\n${answers(fileTasks("a"))}\nfi`);

  const { json } = await project.start(["prompt", "-f", "-", "--planner", planner, "--json"], { input: "A file" }).done;

  expect(json().goal).toBe("A file");
  expect(project.brief("", 2, "planner")).toContain("no JSON object");
  expect(readdirSync(project.root).sort()).toEqual(["mission-how-to-run.md", "mission.md"]);
});

test.each([
  ["an empty idea", [" "], {}, "The idea is empty"],
  ["no agent", ["a blog"], {}, "No agent is installed"],
  ["a planner that fails", ["a blog", "--planner", "cmd:echo broken >&2; exit 1"], {}, "broken"],
  ["no plan at all", ["a blog", "--planner", "cmd:echo no", "--max-retries", "1"], {}, "no usable mission"],
  ["an agent of a run", ["a blog", "--planner", "cmd:true"], { LONGRUN_ROLE: "worker" }, "may not"],
])("%s exits 2 and writes nothing", async (_, args, env, message) => {
  const project = testProject();
  const { code, stderr } = await project.start(["prompt", ...args], { env }).done;
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  expect(readdirSync(project.root)).toEqual([".git"]);
});

test("Ctrl-C ends the planner and writes nothing", async () => {
  const project = testProject();
  const planner = project.agent('echo $$ > "$OUTSIDE/pid"; exec sleep 600');
  const { child, done } = project.start(["prompt", "a blog", "--planner", planner]);
  const pid = await until(() => Number(readFileSync(join(project.outside, "pid"), "utf8")));

  child.kill("SIGINT");

  expect((await done).stderr).toContain("Nothing was written");
  expect([isAlive(pid), readdirSync(project.root)]).toEqual([false, [".git"]]);
});

test("the skill's own example is a plan that needs no agent, and keeps what the user named", async () => {
  const project = testProject();
  const [, plan] = /longrun prompt --from-plan - <<'PLAN'\n([^]*)\nPLAN/.exec(
    readFileSync("plugin/skills/longrun-prompt/SKILL.md", "utf8"),
  );
  const idea = "Comments. Use Sonnet. Mode: checkpoint-and-stop";
  const { stdout } = await project.start(["prompt", idea, "--from-plan", "-"], { input: plan }).done;
  expect(lastLine(stdout)).toBe("longrun run -f mission.md --model sonnet --mode checkpoint-and-stop");
  expect(project.read("mission.md")).toContain("- [ ] Store comments {#store}");
  expect((await project.start(["prompt", "--from-plan", "-"], { input: plan }).done).code).toBe(0);
  const broken = await project.start(["prompt", "--from-plan", "-"], { input: "{ oops" }).done;
  expect([broken.code, broken.stderr]).toEqual([2, expect.stringContaining("needs JSON")]);
});
