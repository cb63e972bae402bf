import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { LONGRUN } from "../support/project.mjs";
import { testProject } from "../support/test-project.js";

const AGENT = ["--agent", "cmd:true"];
const boxes = (count) => Array.from({ length: count }, (_, index) => `- [ ] Step number ${index}\n`).join("");
const CYCLE = "tasks:\n  - {id: a, title: A, dependsOn: [b]}\n  - {id: b, title: B, dependsOn: [a]}\n";

test.each([
  ["an empty mission", [" /longrun ", ...AGENT], {}, /mission is empty/],
  [
    "an unknown option",
    ["Add export", "--max-retrys", "2"],
    {},
    /unknown option '--max-retrys'.*--max-retries.*run --help/,
  ],
  ["a mission that looks like an option", ["- Add export"], {}, /longrun run -- /],
  ["a mistyped command", ["stauts", ...AGENT], {}, /Did you mean `longrun status`/],
  ["a mistyped command on a run", ["resum", "latest", ...AGENT], {}, /Did you mean `longrun resume`/],
  ["a mission file under a file", ["-f", "m.md/x", ...AGENT], { "m.md": "" }, /m\.md\/x cannot be read/],
  ["a bad duration", ["Add export", "--idle-timeout", "soon"], {}, /--idle-timeout "soon".*90s/],
  ["a command after its options", ["--foreground", "resume"], {}, /comes before its options: longrun resume/],
  ["a beat with no watch", ["Add export", "--every", "1m"], {}, /--every belongs to a watch/],
  [
    "a day that no month has",
    ["Keep green", "--mode", "watch-until-deadline", "--until", "2099-02-31"],
    {},
    /not a duration or a time/,
  ],
  ["no agent", ["Add export"], {}, /No agent is installed.*--agent/],
  ["an agent that is not installed", ["Add export", "--agent", "codex"], {}, /codex.*install/i],
  ["a worker that cannot edit", ["init", "Add export", "--agent", "openai:x"], {}, /cannot edit files/],
  ["an unknown agent", ["Add export", "--agent", "robot"], {}, /robot.*copilot/],
  ["a missing mission file", ["-f", "gone.md", ...AGENT], {}, /gone\.md/],
  ["a mission past the limit", ["-f", "m.md", ...AGENT], { "m.md": "x".repeat(6_000_000) }, /mission.*4 MB/],
  ["broken JSON", ["--tasks", "t.json", ...AGENT], { "t.json": '{"tasks": [\n{"title" "A"}]}' }, /t\.json.*2/],
  ["a cycle", ["--tasks", "t.yaml", ...AGENT], { "t.yaml": CYCLE }, /t\.yaml.*a -> b -> a/],
  ["a file with no tasks", ["--tasks", "t.md", ...AGENT], { "t.md": "# Plans\n" }, /t\.md.*no task/i],
  ["too many tasks", ["--tasks", "t.md", ...AGENT], { "t.md": boxes(5_001) }, /5,000/],
  ["too large a task file", ["--tasks", "t.md", ...AGENT], { "t.md": "x".repeat(5_300_000) }, /5 MB/],
  ["a broken configuration", ["Add export"], { "longrun.config.json": '{\n"maxRetries": "many"}' }, /config\.json.*2/],
  ["no run to resume", ["resume"], {}, /There is no run.*Start one/],
])("%s exits 2 with the cause, and leaves nothing behind", async (_, args, files, message) => {
  const project = testProject(files, { git: false });
  expect(await project.longrun(...args)).toMatchObject({ code: 2, stdout: "", stderr: expect.stringMatching(message) });
  expect(project.has(".longrun")).toBe(false);
});

test("an endless mission is refused, not read", () => {
  const { root: cwd, env } = testProject({}, { git: false });
  const { status, stderr } = spawnSync("sh", ["-c", 'yes | node "$0" -f -', LONGRUN], { cwd, env, encoding: "utf8" });
  expect([status, stderr]).toEqual([2, expect.stringContaining("4 MB")]);
});

test("5,000 tasks are within the limit", async () => {
  const project = testProject({ "t.md": boxes(5_000) }, { git: false });
  expect((await project.longrun("--tasks", "t.md", "--dry-run", "--json")).json().tasks).toHaveLength(5_000);
});
