import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll, beforeEach, expect, test, vi } from "vitest";
import { brokenLinks, isPublicAddress } from "../../src/checks/documents/links.js";

const requested = [];
const server = createServer((request, response) => {
  requested.push(request.url);
  const location = { "/moved": "/ok", "/lost": "/gone", "/loop": "/loop", "/inward": `http://localhost:${port}/ok` }[
    request.url
  ];
  if (location) response.writeHead(302, { location }).end();
  else if (request.url === "/endless") response.write("and on");
  else if (request.url !== "/silent") response.writeHead(request.url === "/ok" ? 200 : 404).end();
});
await once(server.listen(0, "127.0.0.1"), "listening");
const { port } = server.address();
const at = (path) => `http://127.0.0.1:${port}${path}`;
const privateHosts = ["127.0.0.1"];

beforeEach(() => {
  requested.length = 0;
  vi.stubEnv("LONGRUN_LINK_HOSTS", "");
});
afterAll(() => server.close().closeAllConnections());

test("follows redirects and names what is broken", async () => {
  const urls = ["/ok", "/gone", "/moved", "/lost", "/loop", "/endless", "/gone"].map(at);
  expect(await brokenLinks([...urls, "nonsense"], { privateHosts })).toEqual([
    { url: at("/gone"), problem: "HTTP 404" },
    { url: at("/lost"), problem: "HTTP 404" },
    { url: at("/loop"), problem: "too many redirects" },
    { url: "nonsense", problem: "Invalid URL" },
  ]);
});

test("gives up on a server that does not answer", async () => {
  const broken = await brokenLinks([at("/silent")], { privateHosts, timeoutMs: 50 });
  expect(broken).toEqual([{ url: at("/silent"), problem: "no answer within 0.05s" }]);
});

test("does not request this machine, by address or by name", async () => {
  const urls = [at("/ok"), `http://localhost:${port}/ok`];
  expect(await brokenLinks(urls)).toEqual(urls.map((url) => ({ url, problem: expect.stringMatching(/^not public/) })));
  expect(requested).toEqual([]);
});

test("a host that the user allows cannot redirect to one that they did not", async () => {
  vi.stubEnv("LONGRUN_LINK_HOSTS", "127.0.0.1");
  const [broken] = await brokenLinks([at("/inward")]);
  expect(broken.problem).toMatch(/^after a redirect: not public/);
  expect(requested).toEqual(["/inward"]);
});

test("tells addresses apart, without any request", () => {
  const inner = [
    "10.1.2.3",
    "172.31.0.9",
    "192.168.7.7",
    "169.254.7.7",
    "0.0.0.0",
    "::1",
    "fe80::7",
    "fd12::7",
    "::ffff:7f00:1",
  ];
  const outer = ["203.0.113.7", "2001:db8::7"];
  expect([...inner, ...outer].filter(isPublicAddress)).toEqual(outer);
});
