import { readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { serve } from "../../src/web/server.js";
import { sampleRun } from "../views/report/sample-run.js";

async function served(output = "hello \u001b[31m<b>log</b>", readOnly = false) {
  const made = await sampleRun({ tasks: [{ id: "api", title: "Add the API" }] });
  await made.begin("api", { output });
  const stop = new AbortController();
  onTestFinished(() => {
    stop.abort();
    rmSync(made.root, { recursive: true, force: true });
  });
  const url = new URL(await serve(made.run.folder.workspace, 0, stop.signal, readOnly));
  const get = (path, { token = url.searchParams.get("token"), body, ...options } = {}) =>
    new Promise((resolve, reject) => {
      const target = {
        host: url.hostname,
        port: url.port,
        path: `${path}${path.includes("?") ? "&" : "?"}token=${token}`,
      };
      request({ ...target, ...options }, async (response) =>
        resolve({ status: response.statusCode, headers: response.headers, body: await text(response) }),
      )
        .on("error", reject)
        .end(body);
    });
  const { seq, log } = made.run.journal().at(-1);
  const post = (fields, options) => {
    const body = JSON.stringify({
      run: made.run.folder.id,
      action: "steer",
      revision: "",
      text: "Be brief",
      ...fields,
    });
    return get("/act", { method: "POST", body, ...options });
  };
  return { ...made, url, get, post, logUrl: `/log?session=${seq}`, logFile: join(made.run.folder.dir, log) };
}

test("it serves the latest run on loopback, and says that its supervisor is gone", async () => {
  const { url, get } = await served();
  expect(url.hostname).toBe("127.0.0.1");
  const { status, body, headers } = await get("/");
  expect([status, headers["referrer-policy"]]).toEqual([200, "no-referrer"]);
  expect(body).toMatch(/supervisor died.*Add the API/s);
});

test("every address needs the token, and a local Host and Origin", async () => {
  const { get, logUrl } = await served();
  for (const path of ["/", "/page.js", "/update", "/diffs", logUrl]) {
    expect((await get(path, { token: "" })).status).toBe(401);
    expect((await get(path, { token: "0".repeat(48) })).status).toBe(401);
    expect((await get(path, { headers: { Host: "localhost.example.invalid" } })).status).toBe(403);
    expect((await get(path, { headers: { Origin: "http://example.invalid" } })).status).toBe(403);
  }
});

test("a change needs POST, the token, a local Host and Origin, and something that the page offers", async () => {
  const { get, post, run } = await served();
  const before = readFileSync(join(run.folder.dir, "status.json"), "utf8");
  const refusals = [
    [404, await get("/act")],
    [401, await post({}, { token: "" })],
    [403, await post({}, { headers: { Host: "localhost.example.invalid" } })],
    [403, await post({}, { headers: { Origin: "null" } })],
    [400, await post({}, { body: "{" })],
    [400, await post({ text: " " })],
    [400, await post({ run: "nope" })],
    [400, await post({ action: "raise", budgets: { agents: "cmd:true" } })],
    [409, await post({ action: "resume", revision: "0" })],
    [409, await post({ action: "answer", task: "api" })],
  ];
  expect(refusals.map(([, { status }]) => status)).toEqual(refusals.map(([status]) => status));
  expect(readFileSync(join(run.folder.dir, "status.json"), "utf8")).toBe(before);
});

test("the same request twice at once is done once", async () => {
  const { post, run } = await served();
  const replies = await Promise.all([post(), post()]);
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 409]);
  expect((await run.refresh()).steering).toMatchObject([{ text: "Be brief" }]);
});

test("a read-only page has no form and takes no change, and an agent gets no page", async () => {
  const { get, post, run } = await served("", true);
  expect([(await post()).status, (await get("/")).body.includes("<form")]).toEqual([404, false]);
  const workspace = { ...run.folder.workspace, env: { LONGRUN_ROLE: "worker" } };
  await expect(serve(workspace, 0, AbortSignal.abort())).rejects.toMatchObject({ code: "forbidden" });
});

test("a log is plain text, and a huge one is cut", async () => {
  const small = await served();
  const { body, headers } = await small.get(small.logUrl);
  expect([body, headers["x-content-type-options"]]).toEqual(["hello <b>log</b>", "nosniff"]);
  expect(headers["content-type"]).toMatch(/^text\/plain/);
  const huge = await served(`${"line\n".repeat(400_000)}the end`);
  const cut = (await huge.get(huge.logUrl)).body;
  expect([cut.slice(0, 4), cut.slice(-7), cut.length < 600_000]).toEqual(["[Cut", "the end", true]);
});

test("no address reaches a file outside the run folder", async () => {
  const { get, root, logUrl, logFile } = await served();
  writeFileSync(join(root, "private.txt"), "not for the page");
  rmSync(logFile);
  symlinkSync(join(root, "private.txt"), logFile);
  for (const path of [logUrl, "/log?session=../../../private.txt", "/log?run=../..&session=1", "/../private.txt"]) {
    expect(await get(path)).toMatchObject({ status: 404, body: expect.not.stringContaining("not for the page") });
  }
});

test("a damaged run, an unknown one and a busy port are each named", async () => {
  const { get, run, url } = await served();
  expect((await get("/?run=nope")).body).toContain("No run is called");
  await expect(serve(run.folder.workspace, Number(url.port), AbortSignal.timeout(5_000))).rejects.toThrow(
    `Port ${url.port} is in use`,
  );
  rmSync(run.folder.copyDir, { recursive: true });
  writeFileSync(join(run.folder.dir, "status.json"), "{");
  expect((await get("/")).body).toContain("status.json is damaged");
});
