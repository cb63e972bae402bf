import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import fc from "fast-check";
import { expect } from "vitest";
import { makeGitHubProject } from "../support/fake-github-project.mjs";
import { makeProject, until } from "../support/project.mjs";
import { User, USERS_FILES } from "./user-actions.js";

export const MODES = [
  "--jobs=1",
  "--commit",
  "--jobs=2",
  "--jobs=2 --commit",
  "--worktree --commit",
  "--jobs=1",
  "--commit",
  "--worktree",
  "--commit",
  "--pr",
];

const IDS = ["a", "b"];
const checkOf = (id) => `bash "$OUTSIDE/ask" check ${id}`;
const PLAN = { tasks: IDS.map((id) => ({ id, title: `Fill ${id}`, checks: [checkOf(id)] })) };
const TASK_FILE = `user-t1\nuser-t2\n\n${IDS.map((id) => `- [ ] Fill ${id}\n  - check: \`${checkOf(id)}\`\n`).join("")}`;
const report = (status) => `echo '{"status": "${status}", "question": "Which?"}' > "$LONGRUN_REPORT"`;

/** How a session can end when its work is half done. */
const TROUBLES = {
  refused: "",
  crashed: "exit 1",
  partial: report("partial"),
  blocked: report("blocked"),
  limited: "echo 429 Too Many Requests >&2; exit 1",
  stopped: "exec sleep 600",
};

/**
 * A run of two tasks, and a user who works beside it. The agents and the checks are one script, which asks this process
 * what to do and waits for the answer. So the user acts at known moments, however busy the machine is.
 */
export class Story {
  log = [];
  /** How often each moment, trouble and deed came up. */
  met = [];
  #troubles;
  #turns = 5;
  #command;
  #failure;

  constructor(
    readonly seed,
    readonly mode,
  ) {
    const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 500 });
    this.roll = (sides) => numbers.pop() % sides;
    this.#troubles = 1 + this.roll(2);
  }

  /** Throws if the user's work was harmed. */
  async tell() {
    const files = { ...USERS_FILES, "tasks.md": TASK_FILE };
    const world = this.mode === "--pr" ? await makeGitHubProject({ files, reviews: [{}], reviewDelay: 0 }) : undefined;
    const project = (this.project = world?.project ?? makeProject(files));
    const server = createServer((socket) =>
      socket
        .on("error", () => {})
        .once("data", (asked) => socket.end(this.#guarded(() => this.#answer(...String(asked).trim().split("\t"))))),
    );
    try {
      await once(server.listen(0, "127.0.0.1"), "listening");
      const ask = `printf '%s\\t' "\${1:-$LONGRUN_ROLE}" "$PWD" "\${2:-$LONGRUN_TASK_ID}" >&3; read -r answer <&3; eval "$answer"`;
      writeFileSync(
        join(project.outside, "ask"),
        `exec 3<>/dev/tcp/127.0.0.1/${server.address().port} || exit; ${ask}`,
      );
      project.git("branch", "colleague");
      this.user = new User(project, this.roll);
      await this.#seeThrough();
      this.#expectWorkKeptApart();
    } finally {
      server.close();
      await (world ?? project).remove();
    }
  }

  async #seeThrough() {
    const { mode, roll } = this;
    if (mode !== "--pr" && roll(2) === 0) this.#userActs("before the run");
    const terms = [
      "--agent",
      'cmd:bash "$OUTSIDE/ask"',
      "--check",
      "sh test/lib.test.sh",
      "--backoff=1s",
      "--review-poll=50ms",
    ];
    const plan = roll(3) === 0 ? ["Fill the slots"] : ["--tasks=tasks.md"];
    const pauses = roll(6) === 0 ? ["--mode=checkpoint-and-stop"] : [];
    let ended = await this.#longrun("run", "--foreground", ...plan, ...terms, ...pauses, ...mode.split(" "));
    for (let resumes = 0; [3, 4].includes(ended.code) && resumes < 8; resumes += 1) {
      const { code } = (await this.project.status()).reason;
      // A pull that rebases leaves the branch for an instant. A stash during the last check takes done work away.
      expect(["stopped", "task-blocked", "checkpoint", "branch-switched", "reopened"], ended.stdout).toContain(code);
      this.#userActs(code);
      if (roll(8) === 0) await this.#rewindAndUndo();
      ended = await this.#longrun("resume", "--foreground");
    }
    expect(ended.code, ended.stdout + ended.stderr).toBe(0);
    if (mode.includes("--worktree")) await this.#longrun("apply");
    if (roll(12) === 0 && mode !== "--pr") await this.#rewindAndUndo();
    this.user.expectAllAsLeft("the end");
  }

  async #rewindAndUndo() {
    this.met.push("rewind");
    // A rewind may run checks. The user keeps still until it is undone.
    const turns = this.#turns;
    this.#turns = 0;
    const { saved } = (await this.#longrun("rewind", "c1", "--json")).json();
    expect((await this.#longrun("rewind", saved.id)).code).toBe(0);
    this.#turns = turns;
    this.user.expectAllAsLeft("after a rewind was undone");
  }

  #expectWorkKeptApart() {
    const { project, mode } = this;
    const usersLines = (patch) => patch.split("\n").filter((line) => /^[+-].*user-/.test(line));
    const commits = project.git("log", "--branches", "--remotes", "--grep=LongRun-Run", "--patch", "--format=%s");
    expect(usersLines(commits), `the user's lines in LongRun's commits:\n${commits}`).toEqual([]);
    for (const { work } of project.events("task.accepted"))
      expect(usersLines(project.git("diff", work.base, work.tree)), "the user's lines in a task's work").toEqual([]);
    const byGuard = project.events("task.refused").filter(({ refusal }) => refusal.kind === "guard");
    expect(byGuard, "refusals by the test guard").toEqual([]);

    // Nor is the agent's work taken for the user's, unless they have moved it themselves or were told.
    const isStashed = this.user.deeds.some(({ deed }) => deed === "stash");
    const isTold = /uncommitted|count as yours|conflict/i.test(
      this.log.join() + JSON.stringify(project.state().remarks),
    );
    if (isStashed || isTold) return;
    for (const id of IDS) expect(isDone(project.root, id), `the work of ${id}`).toBe(true);
    if (/--commit|--pr/.test(mode))
      expect(project.git("diff", "HEAD", "--unified=0"), "work that is in no commit").not.toMatch(/^[+-](slot|- \[)/m);
  }

  async #longrun(...args) {
    this.#command = this.project.start(args);
    const ended = await this.#command.done;
    this.log.push(`$ ${args[0]}: exit ${ended.code}\n${ended.stdout}${ended.stderr}`);
    if (this.#failure) throw this.#failure;
    return ended;
  }

  /** A line of shell for the script that has asked. */
  #answer(role, cwd, task) {
    const id = { t1: "a", t2: "b" }[task] ?? task;
    if (role === "worker") return this.#work(cwd, id);
    // A green check is the last moment before the work is ticked and committed.
    if (role !== "check" || this.roll(isDone(cwd, id) ? 2 : 5) === 0) this.#userActs(role);
    if (role === "check") return `exit ${isDone(cwd, id) ? 0 : 1}`;
    const plan = this.project.state().planning.done ? { tasks: [] } : PLAN;
    return `echo '${JSON.stringify(plan)}'`;
  }

  #work(cwd, id) {
    if (this.mode.includes("--worktree") && this.roll(2) === 0) this.#userActs("worker elsewhere");
    const names = Object.keys(TROUBLES);
    const trouble = this.#troubles > 0 && this.roll(3) > 0 ? names[this.roll(names.length)] : undefined;
    this.log.push(`worker ${id}: ${trouble ?? "done"}`);
    for (const file of filesOf(cwd, id)) {
      const text = existsSync(file) ? readFileSync(file, "utf8") : `slot ${id}\n`;
      const slot = `slot ${id} ${trouble ? `half ${this.#troubles}` : "done"}`;
      const pattern = new RegExp(`^slot ${id}.*`, "gm");
      writeFileSync(file, pattern.test(text) ? text.replace(pattern, slot) : `${text}${slot}\n`);
    }
    if (!trouble) return "";
    this.#troubles -= 1;
    this.met.push(`worker ${trouble}`);
    if (trouble === "stopped") this.#command.child.kill("SIGINT");
    if (trouble === "limited") void this.#actDuringWait(this.#command.child);
    return TROUBLES[trouble];
  }

  /** The supervisor is held still, so that the wait cannot end under the user's hands. */
  async #actDuringWait(child) {
    const waitLeft = () => Date.parse(this.project.state().recoveryState.waitUntil) - Date.now();
    const isOver = () => child.exitCode !== null || child.signalCode !== null;
    await until(() => isOver() || waitLeft() > 0, 600_000);
    if (isOver()) return;
    child.kill("SIGSTOP");
    if (waitLeft() > 0) this.#guarded(() => this.#userActs("limit"));
    child.kill("SIGCONT");
  }

  #userActs(moment) {
    if (moment === "check" && this.#turns-- <= 0) return;
    const known = this.user.deeds.length;
    this.user.act(moment);
    const deeds = this.user.deeds.slice(known);
    this.log.push(...deeds.map(({ deed, detail }) => `user at "${moment}": ${deed}: ${detail}`));
    this.met.push(`at ${moment}`, ...deeds.map(({ deed }) => deed));
  }

  /** What fails beside a command is thrown when that command has ended. */
  #guarded(work) {
    try {
      return `${work()}\n`;
    } catch (error) {
      this.#failure ??= error;
      this.#command.child.kill("SIGINT");
      return "exit 1\n";
    }
  }
}

const filesOf = (cwd, id) => [join(cwd, "shared.txt"), join(cwd, `${id}.txt`)];
const isDone = (cwd, id) =>
  filesOf(cwd, id).every((file) => existsSync(file) && readFileSync(file, "utf8").includes(`slot ${id} done`));
