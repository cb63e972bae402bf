import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { Hono } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { streamSSE } from "hono/streaming";
import { codeOf, LongRunError, messageOf } from "../core/errors.js";
import { Viewer } from "../commands/inspect/report.js";
import type { Workspace } from "../store/workspace.js";
import { htmlDocument } from "../views/report/html.js";
import { Page, titleOf } from "./page.js";

const POLL_MS = 300;

/** Serves the live page on loopback until `signal` fires, and gives its address. Port 0 is any free one. */
export async function serve(workspace: Workspace, port: number, signal: AbortSignal): Promise<string> {
  const token = randomBytes(24).toString("hex");
  const server = createServer(getRequestListener(appFor(new Viewer(workspace), token).fetch));
  try {
    await once(server.listen({ host: "127.0.0.1", port, signal }), "listening");
  } catch (error) {
    const problem = codeOf(error) === "EADDRINUSE" ? "is in use" : `cannot be opened (${messageOf(error)})`;
    throw new LongRunError(
      "busy",
      `Port ${port} ${problem}. Name another with --port, or leave it out for a free one.`,
    );
  }
  signal.addEventListener("abort", () => server.closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/?token=${token}`;
}

function appFor(viewer: Viewer, token: string): Hono {
  const app = new Hono().use(secureHeaders({ strictTransportSecurity: false }));
  // The token is in the address and not in a cookie, which every other port of this host would be sent too.
  app.use(async (c, next) => {
    const { host = "", origin } = c.req.header();
    const isLocal = /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host) && [undefined, `http://${host}`].includes(origin);
    if (!isLocal) return c.text("This page is served to this machine only.", 403);
    const given = Buffer.from(c.req.query("token") ?? "");
    if (given.length !== token.length || !timingSafeEqual(given, Buffer.from(token))) {
      return c.text("Open the whole address that longrun ui printed, with its token.", 401);
    }
    c.header("Cache-Control", "no-store");
    return next();
  });
  app.get("/", async (c) => {
    const overview = await viewer.overview(c.req.query("run"));
    const page = <Page overview={overview} token={token} />;
    return c.html(htmlDocument(titleOf(overview), overview.report?.language ?? "en", page, `/page.js?token=${token}`));
  });
  app.get("/page.js", (c) =>
    c.body(readFileSync(new URL("page.js", import.meta.url), "utf8"), 200, { "Content-Type": "text/javascript" }),
  );
  app.get("/events", (c) =>
    streamSSE(c, async (stream) => {
      for (let sent = ""; !stream.aborted; await stream.sleep(POLL_MS)) {
        const stamp = await viewer.stamp();
        if (stamp !== sent) await stream.writeSSE({ data: JSON.stringify(await viewer.overview(c.req.query("run"))) });
        sent = stamp;
      }
    }),
  );
  app.get("/log", async (c) => c.text(await viewer.log(c.req.query("run"), Number(c.req.query("session")))));
  return app.onError((error, c) => c.text(error.message, error instanceof LongRunError ? 404 : 500));
}
