import { execFile } from "node:child_process";
import { copyFileSync, statSync, utimesSync } from "node:fs";
import { delimiter, isAbsolute } from "node:path";
import { LongRunError } from "../core/errors.js";
import { words } from "../core/words/index.js";
import { isInside } from "../system/files.js";
import { REAPED } from "../system/process.js";
import { findProgram } from "../system/programs.js";

export interface GitCall {
  input?: string | Buffer;
  env?: NodeJS.ProcessEnv;
  signal?: AbortSignal;
}

export interface GitResult {
  exitCode: number;
  stdout: Buffer;
  stderr: string;
}

// Set when LongRun is started from a git hook or alias, and meant for that command alone.
const INHERITED = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR|(LITERAL|GLOB|NOGLOB|ICASE)_PATHSPECS)$/;

export function withoutInherited(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !INHERITED.test(name)));
}

const programs = new Map<string, string>();

/** `npx` and a `.venv` put a folder of the workspace on PATH, and a worker could leave a `git` there. */
export function gitProgram(dir: string, { PATH = "" }: NodeJS.ProcessEnv): string {
  const known = programs.get(PATH);
  if (known && !isInside(dir, known)) return known;
  const outside = PATH.split(delimiter).filter((entry) => isAbsolute(entry) && !isInside(dir, entry));
  const found = findProgram("git", { PATH: outside.join(delimiter) });
  if (found) programs.set(PATH, found);
  return found ?? "git";
}

/** git, in one working folder. */
export class Git {
  readonly #env: NodeJS.ProcessEnv;

  constructor(
    readonly dir: string,
    env: NodeJS.ProcessEnv,
    /** Options that go before every command. */
    readonly prefix: string[] = [],
  ) {
    this.#env = { ...withoutInherited(env), ...REAPED };
  }

  /** The output without its last line break. Any exit but 0 is thrown. */
  async run(args: string[], call: GitCall = {}): Promise<string> {
    const { exitCode, stdout, stderr } = await this.try(args, call);
    if (exitCode !== 0) throw new Error(`git ${args[0]} failed: ${stderr.trim() || `exit ${exitCode}`}`);
    return stdout.toString().replace(/\n$/, "");
  }

  try(args: string[], { input, env, signal }: GitCall = {}): Promise<GitResult> {
    const options = {
      cwd: this.dir,
      env: { ...this.#env, ...env },
      signal,
      maxBuffer: 2 ** 30,
      encoding: "buffer",
    } as const;
    // A worker may have edited the hooks, so only a commit and a push run them.
    const hooks = args[0] === "push" ? [] : ["-c", "core.hooksPath=/dev/null"];
    return new Promise((resolve, reject) => {
      const child = execFile(
        gitProgram(this.dir, this.#env),
        [...hooks, ...this.prefix, ...args],
        options,
        (error, stdout, stderr) => {
          if (error?.code === "ENOENT")
            reject(new LongRunError("missing-prerequisite", words("git.not-started", { dir: this.dir })));
          else if (typeof error?.code === "string") reject(error);
          else if (error?.signal) reject(new Error(`git was ended by ${error.signal}`));
          else resolve({ exitCode: error ? (error.code ?? 128) : 0, stdout, stderr: stderr.toString() });
        },
      );
      child.stdin?.on("error", () => {}).end(input);
    });
  }
}

/** For LongRun's own objects and refs: none of the user's hooks, signing, identity or language. */
export function privateGit(dir: string, gitDir: string, env: NodeJS.ProcessEnv): Git {
  const identity = ["AUTHOR", "COMMITTER"].flatMap((who) => [
    [`GIT_${who}_NAME`, "LongRun"],
    [`GIT_${who}_EMAIL`, "longrun@localhost"],
  ]);
  const settings = [
    "core.hooksPath=/dev/null",
    "core.safecrlf=false",
    "core.splitIndex=false",
    "index.sparse=false",
    // With either, git takes a file for unchanged without a look at it.
    "core.ignoreStat=false",
    "core.fsmonitor=",
    "core.quotePath=false",
    "core.compression=1",
    "commit.gpgSign=false",
    "submodule.recurse=false",
    "gc.auto=0",
  ];
  const prefix = [`--git-dir=${gitDir}`, `--work-tree=${dir}`, ...settings.flatMap((setting) => ["-c", setting])];
  return new Git(dir, { ...env, ...Object.fromEntries(identity), LC_ALL: "C" }, prefix);
}

/** The user's commit; `null` before the first. */
export async function headOf(git: Git): Promise<string | null> {
  const { stdout } = await git.try(["rev-parse", "--quiet", "--verify", "HEAD^{commit}"]);
  return stdout.toString().trim() || null;
}

/** Git rereads files that are as new as the index, so the copy must not look newer. */
export function copyIndex(from: string, to: string): void {
  const { atime, mtime } = statSync(from);
  copyFileSync(from, to);
  utimesSync(to, atime, mtime);
}
