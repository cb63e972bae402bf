import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { connect } from "../mcp/client.js";
import { testProject } from "../support/test-project.js";
import { idleProgram } from "./program.js";
import { objections } from "./schemas.js";

const FIXTURES = resolve("test/fixtures/runs");
const VERSIONS = readdirSync(FIXTURES);

/** The workspace that scripts/make-fixture.mjs saved. Without `copies`, LongRun has only the run folder to go by. */
function restored(version, { copies = true } = {}) {
  const from = (name) => join(FIXTURES, version, name);
  const project = testProject({ ".longrun/.gitignore": "*\n" }, { git: false });
  project.git("init", "--quiet");
  project.git("fetch", "--quiet", "--update-head-ok", from("git.bundle"), "refs/*:refs/*");
  project.git("reset", "--quiet");
  const places = { files: ".", state: ".longrun", ...(copies && { copies: ".git/longrun/runs" }) };
  for (const [name, to] of Object.entries(places)) cpSync(from(name), join(project.root, to), { recursive: true });
  return project;
}

describe.each(VERSIONS)("a run written by %s", (version) => {
  test.each([true, false])("opens whole, and is resumed to its end (with its private copy: %s)", async (copies) => {
    const project = restored(version, { copies });
    const [stored, journal] = [project.state(), project.journal()];
    const ask = async (...args) => {
      const { code, stdout, stderr } = await project.longrun(...args, "--json");
      expect(code, `${args.join(" ")}: ${stderr}${stdout}`).toBe(0);
      return JSON.parse(stdout);
    };
    expect(stored.tasks.map(({ state, evidence }) => evidence ?? state).join(" ")).toBe(
      "imported verified judged blocked pending",
    );
    expect(objections("status", stored)).toEqual([]);
    expect(objections("receipt", JSON.parse(project.runFile("receipt.json")))).toEqual([]);

    expect(await ask("status", "cafe")).toMatchObject(stored);
    expect(await ask("logs")).toMatchObject(journal);
    expect((await project.longrun("logs")).stdout).toContain("grep -q soup menu.md");
    expect((await ask("context", "--task", "prices")).text).toMatch(/One dish a day/);
    expect((await ask("diff", "menu")).patch).toContain("+soup");
    const report = readFileSync((await ask("report")).path, "utf8");
    for (const told of ["Which currency?", "Name the season", "example.org/guide"]) expect(report).toContain(told);
    const repeated = await project.longrun("verify", "--receipt", join(project.runDir(), "receipt.json"), "--yes");
    expect([repeated.code, repeated.stdout]).toEqual([3, expect.stringContaining("The receipt holds")]);

    const { saved } = await ask("rewind", "menu");
    expect(project.has("about.md")).toBe(false);
    await ask("rewind", saved.id);
    await ask("steer", "--task", "prices", "In euros");
    const end = await ask("resume", "--foreground");
    expect(end).toMatchObject({ state: "complete", verification: { state: "passed" }, sources: stored.sources });
    expect(end.tasks.slice(0, 3)).toMatchObject(stored.tasks.slice(0, 3));
    expect(end.notes.slice(0, stored.notes.length)).toMatchObject(stored.notes);
    expect(project.journal().slice(0, journal.length)).toEqual(journal);
    expect(project.read("prices.md")).toBe("4 EUR\n");
  });
});

const ARGUMENTS = {
  steer: ["In euros"],
  note: ["progress", "Half done"],
  rewind: ["c1"],
  squash: ["-m", "All"],
  "task add": ["More"],
  "task edit": ["prices", "--title", "Prices"],
  "task drop": ["prices"],
  "task show": ["prices"],
  "task approve": ["prices"],
  "task reject": ["prices", "Too dear"],
  "task start": ["prices"],
  "task done": ["prices"],
  "task block": ["prices", "Why?"],
};

test.each([
  ["status.json and its copy", true, [".longrun/runs", ".git/longrun/runs"]],
  ["status.json alone", true, [".longrun/runs"]],
  ["a folder with no copy", false, [".longrun/runs"]],
])("a newer formatVersion in %s is refused by name, and nothing is written", async (_, copies, places) => {
  const project = restored(VERSIONS[0], { copies });
  const { runId, ...state } = project.state();
  const hosted = { state: "paused", reason: { code: "hosted", message: "" }, host: { session: "s", sentBack: 0 } };
  const newer = JSON.stringify({ ...state, ...hosted, runId, formatVersion: 999, unheardOf: true });
  for (const place of places) writeFileSync(join(project.root, place, runId, "status.json"), newer);
  project.write({ ".longrun/state/active-run-id": runId });
  const everything = () => {
    const paths = readdirSync(project.root, { recursive: true, encoding: "utf8" });
    const files = paths.filter((path) => !/^\.git\/(?!longrun\/runs\/\d|refs)|^\.longrun\/state/.test(path));
    const kept = files.filter((path) => statSync(join(project.root, path)).isFile());
    return Object.fromEntries(kept.map((path) => [path, project.read(path)]));
  };
  const before = everything();

  for (const [name, { options }] of (await idleProgram()).commands) {
    if (!options.some(({ long }) => long === "--run")) continue;
    const { code, json } = await project.longrun(...name.split(" "), ...(ARGUMENTS[name] ?? []), "--json");
    const error = { code: "too-new", message: expect.stringContaining("formatVersion 999") };
    expect([code, json()], name).toEqual([2, { error }]);
  }
  expect((await project.longrun("list")).stderr).toContain("formatVersion 999");
  const host = await connect(project);
  expect(await host.refused("note", { kind: "progress", text: "Half done" })).toContain("formatVersion 999");
  const input = JSON.stringify({
    session_id: "s",
    cwd: project.root,
    tool_name: "Bash",
    tool_input: { command: "ls" },
  });
  for (const event of ["session-start", "pre-compact", "pre-tool", "post-tool", "stop"])
    expect(await project.start(["hook", event], { input }).done, event).toMatchObject({ code: 0, stdout: "" });
  expect(everything()).toEqual(before);

  // Another run may start beside it, and end.
  expect((await project.run("Go on", "--no-plan", "--check", "test -e x", "--agent", "cmd:touch x")).code).toBe(0);
  expect((await project.longrun("archive")).code).toBe(0);
  const ofNewer = Object.entries(before).filter(([path]) => path.includes(runId));
  expect(everything()).toMatchObject(Object.fromEntries(ofNewer));
});

test("a newer receipt is refused by name", async () => {
  const project = testProject({ "receipt.json": { formatVersion: 999 } });
  const { code, json } = await project.longrun("verify", "--receipt", "receipt.json", "--json");
  expect([code, json().error]).toEqual([2, { code: "too-new", message: expect.stringContaining("formatVersion 999") }]);
});
