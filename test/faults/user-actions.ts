import { spawnSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";

// Every line that a person writes holds `user-`, and no line of a worker's does.

const lines = (...all) => all.map((line) => `${line}\n`).join("");
const library = (version) => ({
  "lib.txt": `user-version-${version}\n`,
  "test/lib.test.sh": `read version < lib.txt; test $version = user-version-${version}\n`,
});

/** Workers change the `slot` lines of the shared file. */
export const USERS_FILES = {
  "shared.txt": lines("user-s1", "user-s2", "slot a", "user-s3", "user-s4", "user-s5", "slot b", "user-s6", "user-s7"),
  "mine.txt": lines("user-m1", "user-m2"),
  ...library(0),
};

const IN_GIT = `git grep --cached user- | sed 's/^/staged:/'; git grep user- HEAD; git stash list --format=stash:%H`;

/** A person who works in the checkout, and remembers how they left it. */
export class User {
  /** What they did, in order. */
  deeds = [];
  #left;
  #written = 0;

  constructor(
    readonly project,
    readonly roll,
  ) {
    this.#left = this.#look();
  }

  /** One to three things, at a moment when no worker is in their folder. */
  act(moment) {
    this.expectAllAsLeft(moment);
    const choices = ["edit", "edit", "edit", "edit", "create", "remove", "stage", "commit", "commit", "pull", "stash"];
    for (let left = 1 + this.roll(3); left > 0; left -= 1) {
      const deed = this.#pick(choices);
      this.deeds.push({ moment, deed, detail: this[deed]() });
    }
    this.#left = this.#look();
  }

  expectAllAsLeft(moment) {
    const now = this.#look();
    const [lost, gained] = [
      this.#left.filter((one) => !now.includes(one)),
      now.filter((one) => !this.#left.includes(one)),
    ];
    expect({ lost, gained }, `the user's lines at "${moment}"`).toEqual({ lost: [], gained: [] });
    expect(now, "their order").toEqual(this.#left);
  }

  /** Adds, changes or deletes a line: often in a file that a worker edits too, or in the task file. */
  edit() {
    const file = this.#pick(["shared.txt", "shared.txt", "shared.txt", "tasks.md", ...this.#files()]);
    const text = this.project.read(file).split("\n").slice(0, -1);
    const own = text.flatMap((line, index) => (line.startsWith("user-") ? index : []));
    const how = own.length > 1 ? this.#pick(["add", "add", "change", "delete"]) : "add";
    // Prose stays above the task list.
    const at = how !== "add" ? this.#pick(own) : file === "tasks.md" ? 0 : this.roll(text.length + 1);
    text.splice(at, how === "add" ? 0 : 1, ...(how === "delete" ? [] : [this.#line()]));
    this.project.write({ [file]: lines(...text) });
    return `${how} ${file}:${at + 1}`;
  }

  create() {
    const line = this.#line();
    this.project.write({ [`new-${this.#written}.txt`]: lines(line) });
    return line;
  }

  remove() {
    const file = this.#pick(this.#files().filter((name) => /^(mine|new)/.test(name)));
    if (file) rmSync(join(this.project.root, file));
    return file;
  }

  stage() {
    return this.#sh(`git add ${this.#pick(["--all", "shared.txt", ...this.#files()])}`);
  }

  commit() {
    this.edit();
    return this.#sh(`git commit -qm Mine ${this.#pick(["--all", "--all", "shared.txt", "mine.txt", ""])}`);
  }

  /** A colleague has changed the code and its test. */
  pull() {
    const files = Object.entries(library(++this.#written));
    const data = (text) => `data ${text.length}\n${text}`;
    const commit = lines(
      "commit refs/heads/colleague\ncommitter Colleague <colleague@example.com> 1700000000 +0000",
      data("Theirs"),
      "from refs/heads/colleague^0",
      ...files.map(([path, text]) => `M 100644 inline ${path}\n${data(text)}`),
    );
    const how = this.#pick(["--no-rebase --no-edit", "--rebase --autostash"]);
    return this.#sh(`git fast-import --quiet && git pull -q ${how} . colleague || git rebase --abort`, commit);
  }

  /** If the stash comes back with a conflict, they keep both sides. */
  stash() {
    const hasOne = this.#left.some((line) => line.startsWith("stash:"));
    const done = this.#sh(`git stash ${hasOne ? "pop" : this.#pick(["push", "push -u", "push shared.txt"])}`);
    const conflicted = [...this.#files(), "tasks.md"].filter((file) => this.project.read(file).includes("<<<<<<<"));
    for (const file of conflicted)
      this.project.write({ [file]: this.project.read(file).replace(/^[<=>]{7}.*\n/gm, "") });
    if (hasOne) this.#sh('test -z "$(git ls-files --unmerged)" || git reset -q');
    return done;
  }

  /** Their lines in the files, the index and HEAD, and their stashes. */
  #look() {
    const inFiles = [...this.#files(), "tasks.md", ...Object.keys(library(0))].flatMap((file) =>
      (this.project.has(file) ? this.project.read(file) : "")
        .split("\n")
        .flatMap((line) => (line.includes("user-") ? `${file}:${line}` : [])),
    );
    const { root: cwd, env } = this.project;
    return [...inFiles, ...spawnSync("sh", ["-c", IN_GIT], { cwd, env, encoding: "utf8" }).stdout.split("\n")];
  }

  #files() {
    return readdirSync(this.project.root).filter((name) => name.endsWith(".txt") && name !== "lib.txt");
  }

  /** Git may refuse, as it does a pull over staged files. The user then leaves it at that. */
  #sh(command, input = "") {
    const { root: cwd, env } = this.project;
    return `${command} (exit ${spawnSync("sh", ["-c", command], { cwd, env, input }).status})`;
  }

  #line() {
    return `user-${++this.#written}`;
  }

  #pick(choices) {
    return choices[this.roll(choices.length || 1)];
  }
}
