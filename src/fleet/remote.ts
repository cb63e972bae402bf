import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { LongRunError, messageOf } from "../core/errors.js";
import { oneLine } from "../core/text.js";
import { words } from "../core/words/index.js";
import type { Git } from "../git/git.js";

const TRANSFER_MS = 30 * 60_000;
// A transfer that has stalled is given up, and nobody is there to type a password.
const UNATTENDED = { GIT_TERMINAL_PROMPT: "0", GIT_HTTP_LOW_SPEED_LIMIT: "1", GIT_HTTP_LOW_SPEED_TIME: "60" };
const FETCH = ["--no-tags", "--no-recurse-submodules", "--no-auto-gc", "--no-write-fetch-head"];
const PUSH = ["--no-verify", "--no-follow-tags", "--no-recurse-submodules", "--no-signed"];

/** The git remote through which code travels. Commits here wrap a tree, and carry JSON as their message. */
export class Remote {
  constructor(
    readonly git: Git,
    readonly url: string,
  ) {}

  /** `given` is a URL, a path from the workspace, or the name of one of its remotes. */
  static async of(git: Git, given: string): Promise<Remote> {
    const named = await git.try(["config", "--get", `remote.${given}.url`]);
    const url = named.stdout.toString().trim() || given;
    return new Remote(git, existsSync(resolve(git.dir, url)) ? resolve(git.dir, url) : url);
  }

  /** Workers have logins of their own. */
  get publicUrl(): string {
    return this.url.replace(/^(https?:\/\/)[^/]*@/i, "$1");
  }

  /** Only from a repository can git ask whether it may push. */
  async require(isRepository: boolean, signal: AbortSignal): Promise<void> {
    const probe = isRepository
      ? this.#call(["push", "--dry-run", ...PUSH], [":refs/longrun/fleet/probe"], signal)
      : this.list("refs/longrun/", signal);
    await probe.catch((error) => {
      const cause = signal.aborted ? undefined : oneLine(messageOf(error), 300);
      throw new LongRunError("missing-prerequisite", words("fleet.remote-unreached", { url: this.publicUrl, cause }));
    });
  }

  /** With a parent that the other side has, only what changed is sent. */
  wrap(tree: string, parent: string | undefined, message: unknown): Promise<string> {
    return this.git.run(["commit-tree", tree, ...(parent ? ["-p", parent] : [])], { input: JSON.stringify(message) });
  }

  async unwrap<Message>(commit: string): Promise<{ tree: string; message: Message }> {
    const raw = await this.git.run(["cat-file", "commit", "--end-of-options", commit]);
    return { tree: /^tree (\w+)/.exec(raw)![1]!, message: JSON.parse(raw.slice(raw.indexOf("\n\n"))) };
  }

  async list(prefix: string, signal: AbortSignal): Promise<{ ref: string; commit: string }[]> {
    const lines = await this.#call(["ls-remote", "--refs"], [`${prefix}*`], signal);
    return [...lines.matchAll(/^(\w+)\t(.+)$/gm)].map(([, commit, ref]) => ({ ref: ref!, commit: commit! }));
  }

  /** `known` is a commit that both sides have, though no ref here says so. */
  fetch(refspec: string, signal: AbortSignal, known?: string): Promise<string> {
    return this.#call(
      ["fetch", "--quiet", ...FETCH, ...(known ? [`--negotiation-tip=${known}`] : [])],
      [refspec],
      signal,
    );
  }

  push(refspecs: string[], signal: AbortSignal): Promise<string> {
    return this.#call(["push", "--quiet", "--force", ...PUSH], refspecs, signal);
  }

  #call(command: string[], refs: string[], until: AbortSignal): Promise<string> {
    const signal = AbortSignal.any([until, AbortSignal.timeout(TRANSFER_MS)]);
    return this.git.run([...command, "--", this.url, ...refs], { env: UNATTENDED, signal });
  }
}
