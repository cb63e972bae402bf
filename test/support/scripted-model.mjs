import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { accountRoutes } from "./scripted-model-account.mjs";
import { FORMATS } from "./scripted-model-formats.mjs";

/**
 * A model on loopback that answers from a script, in the chat completions, Responses and Messages formats.
 *
 * `script` is a list of steps, one for each request (the last repeats), or a function from the request to a step.
 * The function may also return a list, which is then the script of that one conversation. A step is one of:
 *
 *   "words" or { text }                  the closing answer (for Copilot's autopilot, through `task_complete`)
 *   { shell: "command" }                 a call of whichever shell tool the agent offers
 *   { tool, args }                       any other tool call
 *   { status, message, code, headers }   an HTTP error
 *   { cut: true }                        a stream that breaks off
 *   { hang: true }                       no answer at all
 *
 * A request is `{ prompt, turn, model, tools, headers, body }`: `prompt` is all that the user's side has said,
 * `turn` counts the tool results so far, and `tools` are names. Each answer reports 100 tokens in and 20 out.
 *
 * It is also the service that a signed-in Copilot asks about its account. `account.models` lists the models, as `ID` or
 * `ID:POLICY_STATE`, and each answer costs `account.credits` (`null`: not billed). As the CLIs' proxy it refuses, and lists in `elsewhere`,
 * whatever they would send to another host.
 */
export async function startScriptedModel(script, account = {}) {
  const [requests, elsewhere] = [[], []];
  const server = createServer((incoming, response) => {
    answer(incoming, response).catch((error) => sendError(response, { status: 400, message: `Script: ${error}` }));
  });
  server.on("connect", ({ url }, socket) => {
    elsewhere.push(url);
    socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  const url = () => `http://127.0.0.1:${server.address().port}`;

  async function answer(incoming, response) {
    const facts = accountRoutes(url(), account)[incoming.url.split("?")[0]];
    if (facts) return response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(facts));
    const format = FORMATS[incoming.url.split("?")[0].split("/").at(-1)];
    if (!format || incoming.method !== "POST") return sendError(response, { status: 404, message: "No such route" });
    const request = describe(await json(incoming), incoming.headers);
    const number = requests.push(request);
    const chosen = Array.isArray(script) ? pick(script, number - 1) : await script(request);
    const step = spellOut(Array.isArray(chosen) ? pick(chosen, request.turn) : chosen, request.tools);
    if (step.hang) return;
    if (step.status) return sendError(response, step);
    const events = format({ credits: 1, ...account, ...step, id: `call_${number}`, model: request.model }).map(
      (event) =>
        `${event.type ? `event: ${event.type}\n` : ""}data: ${event === "[DONE]" ? event : JSON.stringify(event)}\n\n`,
    );
    response.writeHead(200, { "content-type": "text/event-stream" });
    if (step.cut) response.write(events[0], () => response.destroy());
    else response.end(events.join(""));
  }

  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: url(),
    requests,
    elsewhere,
    close: async () => {
      server.close();
      server.closeAllConnections();
      await once(server, "close");
    },
  };
}

const pick = (steps, index) => steps[Math.min(index, steps.length - 1)];

function describe(body, headers) {
  const messages = body.messages ?? body.input ?? [];
  const partsOf = ({ content }) => (typeof content === "string" ? [{ text: content }] : (content ?? []));
  const said = messages.filter(({ role }) => role === "user").flatMap(partsOf);
  const isToolResult = ({ role, type = "" }) =>
    role === "tool" || type === "tool_result" || type.endsWith("call_output");
  return {
    prompt: said.flatMap(({ text }) => text ?? []).join("\n"),
    turn: [...messages, ...said].filter(isToolResult).length,
    model: body.model,
    tools: (body.tools ?? []).map((tool) => (tool.function ?? tool).name),
    headers,
    body,
  };
}

/** Turns the shorthands into the text or tool call that this agent understands. */
function spellOut(shorthand, tools) {
  const step = typeof shorthand === "string" ? { text: shorthand } : shorthand;
  if (step.text !== undefined && tools.includes("task_complete"))
    return { tool: "task_complete", args: { summary: step.text } };
  if (step.shell === undefined) return step;
  if (tools.includes("exec_command")) return { tool: "exec_command", args: { cmd: step.shell, yield_time_ms: 30_000 } };
  const tool = tools.some((name) => name === "Bash" || name === "Read") ? "Bash" : "bash";
  return { tool, args: { command: step.shell, description: "Run a command" } };
}

function sendError(response, { status, message = `Scripted error ${status}`, code, headers }) {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(JSON.stringify({ type: "error", error: { message, type: code, code } }));
}
