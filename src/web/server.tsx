import { randomBytes, timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { Hono, type MiddlewareHandler } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { Viewer } from "../commands/inspect/viewer.js";
import { codeOf, LongRunError, messageOf } from "../core/errors.js";
import { languageOfLocale, type Say, speaker, words } from "../core/words/index.js";
import { refuseAgents } from "../engine/open.js";
import { findRun } from "../store/run-folder.js";
import type { Workspace } from "../store/workspace.js";
import { shortDigest } from "../system/digest.js";
import { htmlDocument } from "../views/report/html.js";
import { ActionRequest, act } from "./actions.js";
import { offersOf } from "./offers.js";
import style from "./page.css?raw";
import { Page, titleOf } from "./page.js";
import type { Outcome, Update } from "./shown.js";

/** Serves the live page on loopback until `signal` fires, and gives its address. Port 0 is any free one. */
export async function serve(
  workspace: Workspace,
  port: number,
  signal: AbortSignal,
  readOnly = false,
): Promise<string> {
  refuseAgents(workspace, "open the page");
  const token = randomBytes(24).toString("hex");
  const server = createServer(getRequestListener(appFor(workspace, token, readOnly).fetch));
  try {
    await once(server.listen({ host: "127.0.0.1", port, signal }), "listening");
  } catch (error) {
    const cause = codeOf(error) === "EADDRINUSE" ? undefined : messageOf(error);
    throw new LongRunError("busy", words("ui.port-busy", { port, cause }));
  }
  signal.addEventListener("abort", () => server.closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/?token=${token}`;
}

function appFor(workspace: Workspace, token: string, readOnly: boolean): Hono {
  const viewer = new Viewer(workspace);
  const say = speaker(languageOfLocale(workspace.env));
  const app = new Hono().use(secureHeaders({ strictTransportSecurity: false }), onlyWith(token, say));

  async function updateFor(run?: string, seen?: string): Promise<Update> {
    const stamp = shortDigest(await viewer.stamp());
    const panes = await viewer.panes(run).catch(() => []);
    if (stamp === seen) return { stamp, panes };
    const { status, ...overview } = await viewer.overview(run);
    const canAct = status && !readOnly && !findRun(workspace, status.runId).archived;
    const offers = canAct ? offersOf(status) : undefined;
    return { stamp, panes, view: { ...overview, offers, state: status?.state } };
  }

  app.get("/", async (c) => {
    const update = await updateFor(c.req.query("run"));
    const shown = { ...update, view: update.view!, token };
    const body = (
      <div id="page" data-shown={JSON.stringify(shown)}>
        <Page shown={shown} />
      </div>
    );
    return c.html(
      htmlDocument(titleOf(shown), shown.view.language, body, { script: `/page.js?token=${token}`, style }),
    );
  });
  app.get("/page.js", (c) =>
    c.body(readFileSync(new URL("page.js", import.meta.url), "utf8"), 200, { "Content-Type": "text/javascript" }),
  );
  // The page asks for this again and again. A stream would hold one of the six connections that a browser allows.
  app.get("/update", async (c) => c.json(await updateFor(c.req.query("run"), c.req.query("seen"))));
  app.get("/diffs", async (c) => c.json(await viewer.diffs(c.req.query("run"), c.req.query("task") ?? "")));
  app.get("/log", async (c) => c.text(await viewer.log(c.req.query("run"), Number(c.req.query("session")))));
  if (!readOnly) addActions(app, workspace);
  return app.onError((error, c) =>
    error instanceof LongRunError ? c.text(say.text(error.words), 404) : c.text(error.message, 500),
  );
}

/** The token is in the address and not in a cookie, which every other port of this host would be sent too. */
function onlyWith(token: string, say: Say): MiddlewareHandler {
  return async (c, next) => {
    const { host = "", origin } = c.req.header();
    const isLocal = /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host) && [undefined, `http://${host}`].includes(origin);
    if (!isLocal) return c.text(say("ui.not-local"), 403);
    const given = Buffer.from(c.req.query("token") ?? "");
    if (given.length !== token.length || !timingSafeEqual(given, Buffer.from(token)))
      return c.text(say("ui.no-token"), 401);
    c.header("Cache-Control", "no-store");
    return next();
  };
}

/** One action at a time, so that each sees what the one before it did. */
function addActions(app: Hono, workspace: Workspace): void {
  let turn: Promise<unknown> = Promise.resolve();
  app.post("/act", async (c) => {
    const reply = (outcome: Outcome) =>
      c.json(outcome, ({ done: 200, stale: 409, refused: 400 } as const)[outcome.kind]);
    const { data: request } = ActionRequest.safeParse(await c.req.json().catch(() => undefined));
    if (!request) return reply({ kind: "refused", ...words("ui.bad-request") });
    const acted = turn.then(() => act(workspace, request));
    turn = acted.catch(() => {});
    try {
      const done = await acted;
      return reply(done ? { kind: "done", ...done } : { kind: "stale", ...words("page.stale") });
    } catch (error) {
      return reply({
        kind: "refused",
        ...(error instanceof LongRunError ? error.words : { message: messageOf(error) }),
      });
    }
  });
}
