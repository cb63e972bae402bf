import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { isInside } from "../files.js";
import { UNIX_SOCKETS } from "./network.js";
import type { Denial, Sandbox } from "./sandbox.js";

const MOST = 5;
/** Programs try these on their own and do well without: devices, bytecode, locks and the agents' statistics. */
const HARMLESS_WRITE =
  /^\/(dev|proc|sys)\/|\/__pycache__(\/|$)|\/inuse\.\d+\.lock$|\/\.(claude\.json|package-cache|global-cache)|\/(claude-cli-nodejs|\.local\/state\/claude)(\/|$)/;
const HARMLESS_HOST = /telemetry|statsig|datadoghq\.com|sentry\.io|^ab\.chatgpt\.com/;
const REFUSED_READ = /No such file|Permission denied|not permitted|ENOENT|EACCES|EPERM/i;
const REFUSED_SOCKET = /(listen|connect) EPERM|AF_UNIX.*not permitted/;

/** Gathers what one process was refused. The library sees writes and hosts; the rest shows only in what it printed. */
export class Denials {
  readonly #seen = new Map<string, Denial>();
  /** A missing variable is only a guess, which is worth making when the process has failed. */
  readonly #mentioned = new Set<string>();
  readonly #hidden: string[];

  constructor(
    readonly sandbox: Sandbox,
    readonly withheld: string[],
    readonly home?: string,
  ) {
    const isOpened = (path: string) => [...sandbox.read, ...sandbox.write].some((each) => isInside(path, each));
    this.#hidden = sandbox.hide.filter((path) => existsSync(path) && !isOpened(path));
  }

  readViolation(line: string): void {
    const [, call = "", target = ""] = /deny(?:\(\d+\))? (\S+) (.+)/.exec(line) ?? [];
    const host = call === "network-outbound" ? /^(\S+:\d+)/.exec(target)?.[1]?.replace(/:(80|443)$/, "") : undefined;
    if (host && !HARMLESS_HOST.test(host)) this.#add({ kind: "host", target: host });
    else if (call.startsWith("file-read")) this.#add({ kind: "read", target });
    else if (target.startsWith("/")) this.#readWrite(call, target);
  }

  readOutput(chunk: Buffer): void {
    const text = chunk.toString();
    for (const name of this.withheld) if (text.includes(name)) this.#mentioned.add(name);
    if (REFUSED_SOCKET.test(text)) this.#add({ kind: "socket", target: UNIX_SOCKETS });
    if (!REFUSED_READ.test(text)) return;
    // An agent's CLI prints the output of a command inside JSON.
    const lines = text.split(/\n|\\n/).filter((line) => REFUSED_READ.test(line));
    for (const path of this.#hidden) {
      if (lines.some((line) => line.includes(path))) this.#add({ kind: "read", target: path });
    }
  }

  list(hasFailed: boolean): Denial[] {
    const variables = hasFailed ? [...this.#mentioned].map((target): Denial => ({ kind: "env", target })) : [];
    return [...this.#seen.values(), ...variables].slice(0, MOST);
  }

  /** On Linux the library reports attempts, some of which succeed or would fail anywhere. */
  #readWrite(call: string, path: string): void {
    const within = (folders: string[]) => folders.find((folder) => isInside(folder, path));
    if (HARMLESS_WRITE.test(path) || (call.startsWith("mkdir") && existsSync(path))) return;
    const kept = within(this.sandbox.neverWrite);
    if (kept) this.#add({ kind: "forbidden", target: kept });
    else if (!within(this.sandbox.write) && !within(this.sandbox.hide)) {
      let folder = path;
      // The whole home folder is too much to advise.
      while (!existsSync(folder) && dirname(folder) !== this.home) folder = dirname(folder);
      this.#add({ kind: "write", target: path, allow: folder });
    }
  }

  #add(denial: Denial): void {
    const key = `${denial.kind} ${denial.allow ?? denial.target}`;
    if (this.#seen.size < MOST && !this.#seen.has(key)) this.#seen.set(key, denial);
  }
}
