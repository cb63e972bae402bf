import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { parse as parseYaml } from "yaml";
import manifest from "../../package.json";
import plugin from "../../plugin/.claude-plugin/plugin.json";
import { LONGRUN } from "../support/project.mjs";
import { testProject } from "../support/test-project.js";

const ALL = ["copilot", "claude", "codex", "vscode", "dsh"];

function withHome(files = {}) {
  const project = testProject({ "a.txt": "a" });
  const home = project.env.HOME;
  for (const [path, text] of Object.entries(files)) {
    fs.mkdirSync(text === null ? join(home, path) : dirname(join(home, path)), { recursive: true });
    if (text !== null) fs.writeFileSync(join(home, path), text);
  }
  return { project, home, read: (path) => fs.readFileSync(join(home, path), "utf8") };
}

/** Every file, link and folder, with its mode and bytes. */
function snapshot(folder) {
  const describe = (path) => [fs.lstatSync(path).mode, fs.statSync(path).isFile() && fs.readFileSync(path, "latin1")];
  return Object.fromEntries(
    fs.readdirSync(folder, { recursive: true }).map((name) => [name, describe(join(folder, name))]),
  );
}

test("a dry run writes nothing, a second install changes nothing, and uninstall restores every byte", async () => {
  const { project, home, read } = withHome({
    "dotfiles/claude.json": '{"hooks": {"Stop": [ ]}}',
    ".claude/skills": null,
    ".claude.json": "",
    ".copilot/mcp-config.json": "{}",
    ".codex/config.toml": 'model = "x"',
    ".dsh/cordis.patch.yml": "# none\n[]\n",
  });
  fs.symlinkSync("../dotfiles/claude.json", join(home, ".claude/settings.json"));
  fs.chmodSync(join(home, ".claude.json"), 0o600);
  const before = snapshot(home);
  const planned = (await project.longrun("install", ...ALL, "--dry-run", "--json")).json();
  expect(snapshot(home)).toEqual(before);
  expect((await project.longrun("install", ...ALL, "--json")).json().hosts).toEqual(planned.hosts);
  expect(read("dotfiles/claude.json")).toContain("hook stop");
  const installed = snapshot(home);
  expect((await project.longrun("install")).stdout.match(/up to date/g)).toHaveLength(5);
  await project.longrun("uninstall", "--dry-run");
  expect(snapshot(home)).toEqual(installed);
  await project.longrun("uninstall", "codex");
  expect([read(".codex/config.toml"), read(".claude.json")]).toEqual(['model = "x"', expect.stringContaining("mcp")]);
  fs.writeFileSync(join(home, ".copilot/skills/longrun/.longrun-123.tmp"), "what a kill left");
  expect((await project.longrun("uninstall")).code).toBe(0);
  expect(snapshot(home)).toEqual(before);
});

test("--project leaves the home folder alone, and uninstall the runs", async () => {
  const { project, home } = withHome();
  await project.longrun("init", "Count");
  const before = [snapshot(home), snapshot(project.root)];
  await project.longrun("install", "--project", ...ALL);
  const files = [".github/hooks/longrun.json", ".mcp.json", ".agents/skills/longrun/SKILL.md", ".vscode/tasks.json"];
  expect(files.filter(project.has)).toEqual(files);
  expect((await project.start(["install", "claude", "--project"], { cwd: home }).done).code).toBe(2);
  expect(snapshot(home)).toEqual(before[0]);
  const { checks } = (await project.longrun("doctor", "--json")).json();
  expect(checks.find(({ name }) => name === "host copilot").detail).toContain("until the folder is trusted");
  const between = snapshot(home);
  await project.longrun("uninstall", "--project");
  expect([snapshot(home), snapshot(project.root)]).toEqual([between, before[1]]);
});

test("a file that cannot be read is named and left, and the rest is installed", async () => {
  const utf16 = Buffer.from("\uFEFF{}", "utf16le");
  const { project, home, read } = withHome({ ".claude/settings.json": "{ oops", ".claude.json": utf16 });
  const { code, stderr } = await project.longrun("install");
  expect(code).toBe(2);
  expect(stderr).toContain(`${home}/.claude/settings.json was left untouched: line 1 is not valid JSON`);
  expect(stderr).toContain(`${home}/.claude.json was left untouched: it is not saved as UTF-8`);
  expect([read(".claude/settings.json"), fs.readFileSync(join(home, ".claude.json"))]).toEqual(["{ oops", utf16]);
  expect(read(".claude/skills/longrun/SKILL.md")).toContain(LONGRUN);
  expect(fs.existsSync(join(home, ".copilot"))).toBe(false);
});

test.each([
  [["install"], {}, "No host was found"],
  [["install", "emacs"], {}, "copilot, claude, codex, vscode, dsh"],
  [["uninstall"], { LONGRUN_ROLE: "worker" }, "may not change a host's settings"],
])("%j with %j exits 2", async (args, env, message) => {
  const result = await withHome().project.start(args, { env }).done;
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

test("a hook whose LongRun is gone blocks nothing, and doctor says how to mend it", async () => {
  const { project, home, read } = withHome();
  await project.longrun("install", "claude");
  fs.writeFileSync(
    join(home, ".claude/settings.json"),
    read(".claude/settings.json").replaceAll(LONGRUN, "/gone/longrun.js"),
  );
  const { command } = JSON.parse(read(".claude/settings.json")).hooks.PreToolUse[0].hooks[0];
  expect(execFileSync("/bin/sh", ["-c", command], { encoding: "utf8", stdio: "pipe" })).toBe("");
  const { checks } = (await project.longrun("doctor", "--json")).json();
  expect(checks.find(({ name }) => name === "host claude")).toMatchObject({ fix: "longrun install claude" });
});

test("VS Code's task copies the context, and DSH's plugin adds it while the run is open", async () => {
  const { project, home, read } = withHome();
  await project.longrun("install", "vscode", "dsh", "--project");
  const row = parseYaml(project.read(".dsh/cordis.patch.yml"), { logLevel: "error" })[0].insert[1];
  const prompt = {};
  const systemPrompt = {
    variable: (name, text) => (prompt[`{{${name}}}`] = text),
    context: ({ text }) => (prompt.text = text),
  };
  (await import(row.name)).apply({ systemPrompt }, row.config);
  const turn = () => prompt[prompt.text]({ agent: { session: { header: { cwd: project.root } } } });
  expect(turn()).toBe("");
  await project.longrun("init", "Build a {{blog}}");
  expect(turn()).toContain("Build a {{blog}}");

  const bin = project.env.PATH.split(":")[0];
  for (const name of ["pbcopy", "xclip"])
    fs.writeFileSync(join(bin, name), `#!/bin/sh\ncat > ${home}/copied`, { mode: 0o755 });
  const [task] = JSON.parse(project.read(".vscode/tasks.json")).tasks;
  execFileSync(task.command, task.args, { cwd: project.root, env: { ...project.env, DISPLAY: ":0" }, stdio: "pipe" });
  expect(read("copied")).toContain("Build a {{blog}}");

  await project.longrun("finalize", "--status", "blocked", "--reason", "No time");
  expect(turn()).toBe("");
});

test("install serves every skill and agent of the plugin, whose version is the package's", async () => {
  const { project, home, read } = withHome();
  await project.longrun("install", "copilot");
  for (const kind of ["skills", "agents"])
    expect(fs.readdirSync(join(home, ".copilot", kind))).toEqual(fs.readdirSync(join("plugin", kind)));
  for (const name of fs.readdirSync("plugin/skills")) {
    const header = parseYaml(read(`.copilot/skills/${name}/SKILL.md`).split("---\n")[1]);
    expect(header).toMatchObject({ name, description: expect.stringContaining(`/${name}`) });
  }
  expect(plugin.version).toBe(manifest.version);
});
