import { spawnSync } from "node:child_process";

/** A job's log in the form that GitHub's runner writes: a byte order mark, time stamps, groups and colours. */
export function jobLog(command, output, exitCode) {
  const lines = [
    "Current runner version: '2.325.0'",
    "##[group]Run actions/checkout@v4",
    "with:",
    "  fetch-depth: 1",
    "##[endgroup]",
    "Syncing repository: acme/widgets",
    `##[group]Run ${command}`,
    `\x1b[36;1m${command}\x1b[0m`,
    "shell: /usr/bin/bash -e {0}",
    "##[endgroup]",
    ...output.trimEnd().split("\n"),
    ...(exitCode === 0 ? [] : [`##[error]Process completed with exit code ${exitCode}.`]),
    "Post job cleanup.",
    "Cleaning up orphan processes",
  ];
  return `\ufeff${lines.map((line) => `2026-01-02T03:04:05.6789012Z ${line}\n`).join("")}`;
}

/** Runs `github.jobs` on each commit that is looked at: really, in a clone. */
export class FakeActions {
  #github;
  #runs = new Map();
  #looks = new Map();

  constructor(github) {
    this.#github = github;
  }

  /** A pull request's head shows no job at first, then running ones, then their results. */
  look(repository, oid) {
    const { unlisted, running } = this.#github.ciDelay;
    const looks = this.#looks.set(oid, (this.#looks.get(oid) ?? 0) + 1).get(oid);
    if (looks <= unlisted) return [];
    const checks = this.checksOf(repository, oid);
    return looks <= unlisted + running ? checks.map((check) => ({ ...check, conclusion: null })) : checks;
  }

  checksOf(repository, oid) {
    const jobs = Object.entries(this.#github.jobs);
    if (!this.#runs.has(oid))
      this.#runs.set(
        oid,
        jobs.map(([name, command]) => this.#run(repository, oid, name, command)),
      );
    return this.#runs.get(oid);
  }

  #run(repository, oid, name, command) {
    const { env, logs } = this.#github;
    const cwd = this.#github.clone(repository);
    this.#github.git(cwd, "switch", "--detach", oid);
    const { status, stdout, stderr } = spawnSync("sh", ["-c", command], { cwd, env, encoding: "utf8" });
    const databaseId = 1000 + logs.size;
    logs.set(databaseId, jobLog(command, stdout + stderr, status));
    return { name, databaseId, conclusion: status === 0 ? "SUCCESS" : "FAILURE" };
  }
}
