import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { LongRunError } from "../../core/errors.js";
import { words } from "../../core/words/index.js";
import { Git } from "../../git/git.js";

export interface Repository {
  host: string;
  owner: string;
  name: string;
}

interface Remote {
  name: string;
  fetch: Repository;
  push: Repository | undefined;
  usesSsh: boolean;
}

export interface Checkout {
  /** Undefined on a detached HEAD. */
  branch: string | undefined;
  /** What the branch follows, such as `refs/heads/fix` or `refs/pull/7/head`. */
  upstreamRef: string | undefined;
  remotes: Remote[];
  /** Where pull requests live: the choice of `gh repo set-default`, else upstream, github or origin. */
  base: Repository;
  /** Where this branch is published; in a fork's checkout, the fork. */
  pushRemote: { name: string; repository: Repository };
}

const PREFERRED = ["upstream", "github", "origin"];

export async function readCheckout(cwd: string, env: NodeJS.ProcessEnv = process.env): Promise<Checkout> {
  const git = async (...args: string[]) => (await new Git(cwd, env).try(args)).stdout.toString().trim();
  const entries = (await git("config", "--list", "-z")).split("\0").map((entry) => entry.split("\n"));
  const config = (key: string) => entries.findLast(([name]) => name === key)?.[1];
  // `url.insteadOf` may expand a shorthand into GitHub's address, or turn GitHub's address into a mirror's.
  const locate = async (written: string | undefined, ...expand: string[]) => {
    const urls = [await git(...expand), written ?? ""];
    const found = (await Promise.all(urls.map((url) => repositoryAt(url, cwd, env)))).filter((one) => !!one);
    return found.find(({ host }) => isKnownHost(host, env)) ?? found[0];
  };

  const all: Remote[] = [];
  for (const name of (await git("remote")).split("\n").filter(Boolean)) {
    const url = config(`remote.${name}.url`);
    const fetch = await locate(url, "remote", "get-url", "--", name);
    const push = await locate(config(`remote.${name}.pushurl`) ?? url, "remote", "get-url", "--push", "--", name);
    if (fetch) all.push({ name, fetch, push, usesSsh: !/^(https?|git):/.test(url ?? "") });
  }
  const known = all.filter(({ fetch }) => isKnownHost(fetch.host, env));
  const chosen = ({ name }: Remote) => config(`remote.${name}.gh-resolved`);
  const rank = (remote: Remote) => (chosen(remote) ? -1 : [...PREFERRED, remote.name].indexOf(remote.name));
  const remotes = (known.length > 0 ? known : all).sort((a, b) => rank(a) - rank(b));
  const [first] = remotes;
  if (!first) throw new LongRunError("missing-prerequisite", words("github.no-remote", { folder: cwd }));
  // gh writes "base" for the remote's own repository, and OWNER/REPO for one that has no remote, as a fork's parent.
  const [, owner, repository] = /([^/]+)\/([^/]+)$/.exec(chosen(first) ?? "") ?? [];
  const base = owner && repository ? { host: first.fetch.host, owner, name: repository } : first.fetch;

  const branch = (await git("branch", "--show-current")) || undefined;
  const upstreamRef = config(`branch.${branch}.merge`);
  // A branch cut from upstream/main follows upstream, but is not published there.
  const followed = upstreamRef === `refs/heads/${branch}` ? config(`branch.${branch}.remote`) : undefined;
  const pushName = config(`branch.${branch}.pushremote`) ?? config("remote.pushdefault") ?? followed ?? "origin";
  const named = remotes.find(({ name }) => name === pushName);
  const byUrl = named ? undefined : await repositoryAt(pushName, cwd, env);
  const { name, push, fetch } = named ?? first;
  const pushRemote = byUrl ? { name: pushName, repository: byUrl } : { name, repository: push ?? fetch };
  return { branch, upstreamRef, remotes, base, pushRemote };
}

/** What to give `git fetch` and `git push` to reach a repository: a remote's name if one fits, else a URL. */
export function remoteFor({ remotes }: Checkout, repository: Repository & { url?: string; sshUrl?: string }): string {
  const { host, owner, name, url = `https://${host}/${owner}/${name}` } = repository;
  const fits = ({ fetch, push }: Remote) => isSame(fetch, repository) && isSame(push, repository);
  const ssh = repository.sshUrl ?? `git@${host}:${owner}/${name}.git`;
  return remotes.find(fits)?.name ?? (remotes[0]?.usesSsh ? ssh : `${url}.git`);
}

/** The same, for reading only: a remote that pushes elsewhere fits too. */
export function remoteAt(checkout: Checkout, repository: Repository): string {
  return checkout.remotes.find(({ fetch }) => isSame(fetch, repository))?.name ?? remoteFor(checkout, repository);
}

export function isSame(a: Repository | undefined | null, b: Repository): boolean {
  const key = ({ host, owner, name }: Repository) => `${host}/${owner}/${name}`.toLowerCase();
  return !!a && key(a) === key(b);
}

export function canonicalHost(host: string): string {
  return host.toLowerCase().replace(/^(www|ssh)\.(?=github\.com$)/, "");
}

async function repositoryAt(remoteUrl: string, cwd: string, env: NodeJS.ProcessEnv): Promise<Repository | undefined> {
  const address = remoteUrl.replace(/^([^/:]{2,}):(?!\/\/)\/?/, "ssh://$1/");
  if (!URL.canParse(address)) return undefined;
  const url = new URL(address);
  const [, owner, name] = /^\/([^/]+)\/([^/]+?)(?:\.git)?\/?$/.exec(url.pathname) ?? [];
  if (!owner || !name || !url.hostname) return undefined;
  const isWeb = url.protocol.startsWith("http");
  let host = canonicalHost(isWeb ? url.host : url.hostname);
  if (!isWeb && !isKnownHost(host, env)) {
    // People with two accounts name GitHub by an alias in ~/.ssh/config.
    const settings = await sshSettingsFor(url.hostname, cwd, env);
    host = canonicalHost(/^hostname (\S+)/m.exec(settings)?.[1] ?? host);
  }
  return { host, owner, name };
}

function isKnownHost(host: string, env: NodeJS.ProcessEnv): boolean {
  return host === "github.com" || host === env.GH_HOST?.toLowerCase();
}

/** `-G` prints settings and connects to nothing. Empty if ssh fails. */
function sshSettingsFor(alias: string, cwd: string, env: NodeJS.ProcessEnv): Promise<string> {
  return promisify(execFile)("ssh", ["-G", "--", alias], { cwd, env, timeout: 10_000 }).then(
    ({ stdout }) => stdout.trim(),
    () => "",
  );
}
