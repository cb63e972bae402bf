import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { startScriptedModel } from "../support/scripted-model.mjs";

export const eventsOf = (project, type) => project.journal().filter((entry) => entry.type === type);
export const tasksIn = (state) => state.tasks.map((task) => task.state);
export const failWith = (message) => `{ echo "${message}" >&2; exit 1; }`;

export const NOTIFY = 'cat >> "$OUTSIDE/notices"';
export const noticesOf = (project) => linesOf(project, "notices").map((line) => JSON.parse(line));

export function linesOf({ outside }, name) {
  return existsSync(join(outside, name)) ? readFileSync(join(outside, name), "utf8").trim().split("\n") : [];
}

export const touch = ({ outside }, name) => writeFileSync(join(outside, name), "");

/** Puts a program first on the project's PATH. */
export function install({ env }, name, script, interpreter = "/bin/sh") {
  const path = join(env.PATH.split(":")[0], name);
  writeFileSync(path, `#!${interpreter}\n${script}\n`, { mode: 0o755 });
  return path;
}

export async function scriptedModel(script) {
  const model = await startScriptedModel(script);
  onTestFinished(model.close);
  return model;
}

/** Stands in for a signed-in Copilot. It lists MODELS, refuses those in REFUSED, and spends CREDITS a session. */
export function signedInCopilot(project, variables) {
  Object.assign(project.env, variables);
  install(project, "copilot", `import("node:fs").then(${fakeCopilot.toString()})`, "/usr/bin/env node");
}

function fakeCopilot(fs) {
  const { env, argv, stdin, stdout } = process;
  const flag = (name) => (argv.includes(name) ? argv[argv.indexOf(name) + 1] : "-");
  const say = (type, data?) => console.log(JSON.stringify({ type, data }));
  if (argv.includes("--version")) return console.log("1.2.3");
  if (argv.includes("--headless")) {
    return stdin.on("data", (frame) => {
      const { id, method } = JSON.parse(String(frame).split("\r\n\r\n")[1]);
      const models = env.MODELS?.split(" ").map((model) => ({ id: model }));
      const result = method === "models.list" ? { models } : { isAuthenticated: Boolean(models), login: "me" };
      const body = JSON.stringify({ id, result });
      stdout.write(`Content-Length: ${body.length}\r\n\r\n${body}`);
    });
  }
  fs.appendFileSync(`${env.OUTSIDE}/calls`, `${flag("--model")} ${flag("--max-ai-credits")}\n`);
  const errorCode = JSON.parse(env.REFUSED ?? "{}")[flag("--model")];
  if (errorCode) return say("session.error", { errorCode, message: `No: ${errorCode}` });
  fs.writeFileSync(`${env.LONGRUN_TASK_ID}.txt`, "done");
  if (env.CREDITS) fs.writeFileSync(flag("--usage-output-file"), JSON.stringify({ totalNanoAiu: env.CREDITS * 1e9 }));
  say("result");
}
