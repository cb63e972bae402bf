import { lookup } from "node:dns";
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import { BlockList, isIP, type LookupFunction } from "node:net";
import { codeOf, messageOf } from "../../core/errors.js";

export interface LinkOptions {
  /** Hosts that may be requested though they are not public; `*.corp.example` covers those below it. */
  privateHosts?: string[];
  timeoutMs?: number;
}

const AT_ONCE = 4;
const MAX_REDIRECTS = 10;
const NOT_PUBLIC = "not public, so not requested (LONGRUN_LINK_HOSTS can allow its host)";

const NOT_PUBLIC_RANGES = rangesOf(
  "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.168.0.0/16",
  // Benchmarking, multicast and reserved; then IPv6 tunnels, which can carry any IPv4 address.
  "198.18.0.0/15 224.0.0.0/3 2001::/32 2002::/16",
);
const GLOBAL_IPV6 = rangesOf("2000::/3");

/**
 * Requests each URL once and returns those that did not answer with a page, in the order given. The URLs are an
 * agent's text, so they get no request into the user's own machine or network unless the user names the host.
 */
export async function brokenLinks(
  urls: string[],
  options: LinkOptions = {},
): Promise<{ url: string; problem: string }[]> {
  const { privateHosts = process.env.LONGRUN_LINK_HOSTS?.split(/[\s,]+/) ?? [], timeoutMs = 15_000 } = options;
  const problems = new Map<string, string | undefined>(urls.map((url) => [url, undefined]));
  const queue = problems.keys();
  const work = async () => {
    for (const url of queue) problems.set(url, await problemWith(url, privateHosts, timeoutMs));
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  return [...problems].flatMap(([url, problem]) => (problem ? { url, problem } : []));
}

export function isPublicAddress(address: string): boolean {
  if (isIP(address) === 4) return !NOT_PUBLIC_RANGES.check(address, "ipv4");
  return GLOBAL_IPV6.check(address, "ipv6") && !NOT_PUBLIC_RANGES.check(address, "ipv6");
}

async function problemWith(link: string, privateHosts: string[], timeoutMs: number): Promise<string | undefined> {
  const signal = AbortSignal.timeout(timeoutMs);
  let redirects = 0;
  try {
    for (let url = new URL(link); redirects <= MAX_REDIRECTS; redirects++) {
      const { statusCode = 0, headers } = await request(url, privateHosts, signal);
      if (statusCode >= 400) return `HTTP ${statusCode}`;
      if (statusCode < 300 || !headers.location) return undefined;
      // Node reads a header as Latin-1, and servers send UTF-8.
      url = new URL(Buffer.from(headers.location, "latin1").toString(), url);
    }
    return "too many redirects";
  } catch (error) {
    if (signal.aborted) return `no answer within ${timeoutMs / 1000}s`;
    const problem = codeOf(error) === "ENOTFOUND" ? "no such host" : messageOf(error) || codeOf(error) || "no answer";
    return redirects > 0 ? `after a redirect: ${problem}` : problem;
  }
}

/** A GET whose body is not read, because many servers answer HEAD wrongly. */
function request(url: URL, privateHosts: string[], signal: AbortSignal): Promise<IncomingMessage> {
  if (url.protocol !== "http:" && url.protocol !== "https:") throw new Error("not a web address");
  const host = url.hostname.replace(/^\[|\]$/g, "");
  const isAllowed = privateHosts
    .map((allowed) => allowed.toLowerCase())
    .some((allowed) => (allowed.startsWith("*.") ? host.endsWith(allowed.slice(1)) : host === allowed));
  if (!isAllowed && isIP(host) && !isPublicAddress(host)) throw new Error(NOT_PUBLIC);
  const headers = { "user-agent": "Mozilla/5.0 (compatible; LongRun link check)", accept: "*/*" };
  return new Promise((resolve, reject) => {
    const options = { signal, headers, agent: false, lookup: isAllowed ? lookup : publicLookup };
    (url.protocol === "https:" ? https : http)
      .get(url, options, (response) => {
        resolve(response);
        response.destroy();
      })
      .on("error", reject)
      .on("close", () => reject(new Error("the connection was closed")));
  });
}

/** Judges the very addresses that the socket will use, so that a second answer from DNS cannot differ. */
const publicLookup: LookupFunction = (host, options, callback) => {
  lookup(host, options, (error, found, family) => {
    if (error) return callback(error, found, family);
    const addresses = typeof found === "string" ? [found] : found.map(({ address }) => address);
    callback(addresses.every(isPublicAddress) ? null : new Error(NOT_PUBLIC), found, family);
  });
};

function rangesOf(...lists: string[]): BlockList {
  const ranges = new BlockList();
  for (const range of lists.join(" ").split(" ")) {
    const [address = "", bits] = range.split("/");
    ranges.addSubnet(address, Number(bits), isIP(address) === 4 ? "ipv4" : "ipv6");
  }
  return ranges;
}
