import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { startScriptedModel } from "../support/scripted-model.mjs";
import { CREATE_FILE, testProject } from "../support/test-project.js";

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
export function install({ env }, name, script) {
  const path = join(env.PATH.split(":")[0], name);
  writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return path;
}

export async function scriptedModel(script, account?) {
  const model = await startScriptedModel(script, account);
  onTestFinished(model.close);
  return model;
}

/** What an honest model does for one of `fileTasks`, in two calls. */
export const CREATES_FILE = [{ shell: CREATE_FILE }, "Done."];

/** A project with the real Copilot, signed in to this account. `asked` gives the model of each session's first call. */
export async function withCopilot(files, account = {}, script: unknown = () => CREATES_FILE) {
  const { url, requests } = await scriptedModel(script, account);
  const project = testProject(files, { agents: { copilot: url } });
  return { project, requests, asked: () => requests.flatMap(({ turn, model }) => (turn === 0 ? model : [])) };
}
