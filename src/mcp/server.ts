import { fileURLToPath } from "node:url";
import { type CallToolResult, McpServer, type ServerContext } from "@modelcontextprotocol/server";
import * as z from "zod";
import { version } from "../../package.json";
import { messageOf } from "../core/errors.js";
import { workspaceOfRun } from "../store/known-workspaces.js";
import { runFolders } from "../store/run-folder.js";
import { plain } from "../views/plain.js";
import type { Projects } from "./project.js";
import { ROLE_TOOLS } from "./role-tools.js";
import { RUN_TOOLS } from "./run-tools.js";
import type { SlowCalls, Waiter } from "./slow-calls.js";
import { type ToolReply, text } from "./tool.js";

const INSTRUCTIONS = `LongRun keeps a long job's state on disk and decides when work is done. Call begin, then do one task at a time and call task_done after each, then finalize. To take up a run, call context.
Give dir, the project's absolute path, in your first call; it is remembered. run is a run's id or name, the latest by default.
Where a reply names a command such as \`longrun task done ID\`, use the tool of that name; for \`longrun "<mission>"\`, use begin. Approving, rejecting and answering are for the user alone.`;

const ROOTS_TIMEOUT_MS = 3_000;

export function makeServer(projects: Projects, slowCalls: SlowCalls): McpServer {
  const server = new McpServer({ name: "longrun", version }, { instructions: INSTRUCTIONS });
  for (const [name, tool] of Object.entries({ ...RUN_TOOLS, ...ROLE_TOOLS })) {
    const place = name === "begin" ? { dir: text.describe("The project's absolute path") } : { dir: text, run: text };
    // Without the dialect's address, which every tool would repeat in every prompt.
    const inputSchema = z.strictObject({ ...tool.input, ...place }).meta({ $schema: undefined });
    const config = { description: tool.description, inputSchema, annotations: tool.readOnly && { readOnlyHint: true } };
    server.registerTool(name, config, async (given, context) => {
      const { dir, run, ...args } = given as { dir?: string; run?: string };
      const found = await projects.find(dir, () => rootsOf(server));
      const wanted = run?.trim() || undefined;
      const target = { dir: found.dir, workspace: workspaceOfRun(found.workspace, wanted), run: wanted };
      const work = (): Promise<CallToolResult> => resultOf(() => tool.call(target, args));
      if (!tool.slow) return work();
      // A result that nobody fetched must not answer for a later run.
      const latest = name === "begin" ? undefined : runFolders(target.workspace).at(-1)?.id;
      const key = JSON.stringify([name, target.workspace.root, target.run ?? latest, tool.slow(args)]);
      return slowCalls.answer(name, key, work, waiterFor(context));
    });
  }
  return server;
}

async function resultOf(call: () => Promise<ToolReply>): Promise<CallToolResult> {
  const reply = await Promise.resolve()
    .then(call)
    .catch((error: unknown) => ({ refused: [messageOf(error)] }));
  const [lines, isError] = Array.isArray(reply) ? [reply, false] : [reply.refused, true];
  return { content: [{ type: "text", text: plain(lines.join("\n")) }], isError };
}

function waiterFor({ mcpReq: { signal, notify, _meta } }: ServerContext): Waiter {
  const progressToken = _meta?.progressToken;
  return {
    signal,
    onProgress(elapsedMs, message) {
      if (progressToken === undefined) return;
      const params = { progressToken, progress: elapsedMs / 1_000, message };
      notify({ method: "notifications/progress", params }).catch(() => {});
    },
  };
}

/** Only some hosts, and only the protocol's older versions, can say which folders are open. */
async function rootsOf({ server }: McpServer): Promise<string[]> {
  try {
    if (!server.getClientCapabilities()?.roots) return [];
    const { roots } = await server.listRoots(undefined, { timeout: ROOTS_TIMEOUT_MS });
    return roots.map(({ uri }) => fileURLToPath(uri));
  } catch {
    return [];
  }
}
