import type { NetworkConfig } from "@anthropic-ai/sandbox-runtime";
import { readIfThere } from "../files.js";
import { PROXY_PORT } from "./start-script.js";

/** As a host, this opens every Unix socket: Linux cannot tell them apart. */
export const UNIX_SOCKETS = "unix-sockets";

const LOOPBACK = /^(?:localhost|127\.0\.0\.1|\[::1\])(?::(\d+))?$/;
const SOCKS_PORT = 1080;
/** Only root could listen on a lower one inside. */
const LOWEST_PORT = 1024;

/** The library's settings for these hosts, and the ports of this machine that are among them. */
export function networkFor(hosts: string[]): { network: NetworkConfig; ports: number[] } {
  const local = hosts.flatMap((host) => {
    const match = LOOPBACK.exec(host);
    return !match ? [] : match[1] ? [Number(match[1])] : listeningPorts();
  });
  const ports = [...new Set(local)].filter((port) => port >= LOWEST_PORT && port !== PROXY_PORT && port !== SOCKS_PORT);
  const network = {
    allowedDomains: [...hosts, ...local.flatMap((port) => [`127.0.0.1:${port}`, `localhost:${port}`])],
    deniedDomains: [],
    allowLocalBinding: true,
    allowAllUnixSockets: hosts.includes(UNIX_SOCKETS),
  };
  return { network, ports };
}

/** A host as people write it, perhaps as a whole address, in the form of `Sandbox.hosts`. */
export function hostOf(written: string): string | undefined {
  const [, wildcard = "", rest = ""] = /^(?:[a-z]+:\/\/)?(\*\.)?(.*)$/is.exec(written.trim()) ?? [];
  // Under a scheme that has no usual port, the address keeps whichever is written.
  if (!URL.canParse(`http://${rest}`) || rest.includes("*")) return undefined;
  const { port } = new URL(`any://${rest}`);
  return `${wildcard}${new URL(`http://${rest}`).hostname}${port && `:${port}`}`;
}

function listeningPorts(): number[] {
  const table = ["tcp", "tcp6"].map((name) => readIfThere(`/proc/net/${name}`) ?? "").join("");
  return [...table.matchAll(/:([0-9A-F]{4}) 0+:0000 0A /g)].map(([, port]) => Number.parseInt(port!, 16));
}
