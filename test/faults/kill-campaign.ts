import { spawnSync } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { foldersOf, momentFrom, processesOf, runUntil } from "../support/killer.mjs";

/** Kills the commands of one project, and holds what each kill leaves against what must always be true. */
export class Campaign {
  /** The state after the last command. */
  status;
  story = [];
  #left = { locks: [], pids: [], halfMade: [] };
  #entries = 0;

  constructor(
    readonly project,
    /** `roll`, and how many kills are still `wanted`. */
    readonly budget,
  ) {}

  /** Runs a command, and kills it within `mostChanges` if kills are still wanted. */
  async command(args, mostChanges = 0) {
    const { project, budget } = this;
    const moment = budget.wanted > 0 && mostChanges > 0 ? momentFrom(budget.roll, mostChanges) : undefined;
    const result = await runUntil(project, args, moment, foldersOf(project));
    if (result.isKilled) budget.count(moment);
    this.story.push(`${args[0]} ${JSON.stringify(moment)}: ${result.isKilled ? "killed" : result.output}`);
    if (!result.isKilled) expect(result.code, result.output).toBe(0);
    await this.#inspect(result.isKilled);
    return result;
  }

  /** Starts a run and resumes it until it is complete. Now and then the next command is `stop`. */
  async seeThrough(start, mostChanges, afterEach) {
    for (let isKilled = true; isKilled; ) {
      const before = this.status;
      ({ isKilled } = await this.command([...(before ? ["resume"] : start), "--foreground"], mostChanges));
      if (!this.status) continue;
      expect(this.status.completedWorkstreams).toEqual(expect.arrayContaining(before?.completedWorkstreams ?? []));
      afterEach(this.status);
      if (isKilled && this.budget.roll(8) === 0) await this.command(["stop"]);
    }
    expect(this.status.state).toBe("complete");
    expect(this.repeatsWithoutCause()).toEqual([]);
  }

  /** A task has a second session only if a kill or a stop came during the first. */
  repeatsWithoutCause() {
    const stages = new Map();
    return this.project.journal().filter(({ type, role, task, submission }) => {
      if (type === "task.submitted" && submission.outcome === "done") stages.set(task, "handed in");
      if (type === "task.accepted") stages.set(task, "handed in");
      if (type === "run.resumed") for (const [id, stage] of stages) if (stage === "in flight") stages.delete(id);
      if (type !== "session.started" || role !== "worker") return false;
      const isRepeat = stages.has(task);
      stages.set(task, "in flight");
      return isRepeat;
    });
  }

  async #inspect(isKilled) {
    const { project } = this;
    const shown = (await project.longrun("status", "--json")).json();
    if (this.status || shown.error?.code !== "not-found") {
      expect(shown).toMatchObject({ formatVersion: 1, supervisorAlive: false });
      this.status = shown;
    }
    const journal = this.status ? project.journal() : [];
    expect(journal.map(({ seq }) => seq)).toEqual(journal.map((_, index) => index + 1));
    expect(journal.length).toBeGreaterThanOrEqual(Math.max(this.#entries, this.status?.journal.entries ?? 0));
    const complaints = fsckComplaints(project);
    // `git worktree add` is not atomic, so like a lock, what it leaves when it is killed waits for the next command.
    const halfMade = complaints.filter((line) => /worktrees\/job-\d+\/(HEAD|commondir)/.test(line));
    expect(complaints).toEqual(halfMade);

    // A command that was killed before it got to work cannot have tidied up.
    const gotToWork = journal.slice(this.#entries).some(({ type }) => /^(session|checkpoint)\./.test(type));
    const left = { locks: gitLocks(project), pids: processesOf(project), halfMade };
    for (const kind of ["locks", "pids", "halfMade"]) {
      const overdue = left[kind].filter((one) => !isKilled || (gotToWork && this.#left[kind].includes(one)));
      expect(overdue, kind).toEqual([]);
    }
    if (!isKilled) expect(spareWorktrees(project)).toEqual([]);
    [this.#left, this.#entries] = [left, journal.length];
  }
}

function fsckComplaints({ root, env }) {
  const { status, stdout, stderr } = spawnSync("git", ["fsck", "--no-dangling"], { cwd: root, env, encoding: "utf8" });
  const lines = `${stdout}${stderr}`.split("\n").filter(Boolean);
  expect(status === 0 || lines.length > 0).toBe(true);
  return lines;
}

/** In `longrun/` the kernel holds the locks, and the files stay. */
function gitLocks({ root }) {
  const folders = ["", "refs/heads", "refs/longrun", "refs/remotes/origin"].map((name) => join(root, ".git", name));
  return folders
    .flatMap((folder) => namesIn(folder).map((name) => join(folder, name)))
    .filter((path) => path.endsWith(".lock"))
    .flatMap((path) => {
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats ? `${path} ${stats.ctimeMs}` : [];
    });
}

function spareWorktrees({ root, env }) {
  const folder = join(env.HOME, ".longrun/worktrees");
  return [...namesIn(join(root, ".git/worktrees")), ...namesIn(folder).flatMap((run) => namesIn(join(folder, run)))];
}

function namesIn(folder) {
  return statSync(folder, { throwIfNoEntry: false }) ? readdirSync(folder) : [];
}
