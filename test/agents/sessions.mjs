import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll } from "vitest";
import { runSession } from "../../src/agents/session.js";
import { realAgentEnv } from "../support/real-agents.mjs";
import { startScriptedModel } from "../support/scripted-model.mjs";

export const NOW = Date.parse("2026-04-18T10:00:00Z");
const root = realpathSync(mkdtempSync(join(tmpdir(), "longrun-agents-")));
afterAll(() => rmSync(root, { recursive: true, force: true }));

export const newFolder = () => mkdtempSync(join(root, "case-"));

/** Runs a session in a new folder, and returns its result with all that it reported. */
export async function session(options) {
  const activities = [];
  const request = {
    role: "worker",
    prompt: "Do the task.",
    cwd: options.cwd ?? newFolder(),
    env: { PATH: "/usr/bin:/bin" },
    owner: crypto.randomUUID().replaceAll("-", ""),
    logFile: join(newFolder(), "output.log"),
    timeoutMs: 100_000,
    idleMs: 100_000,
    remaining: {},
    now: () => NOW,
    onActivity: (activity) => activities.push(activity),
    ...options,
  };
  return { ...(await runSession(request)), activities, cwd: request.cwd, logFile: request.logFile };
}

/** The same with a pinned CLI and a scripted model. */
export async function realSession(cli, script, { env, account, ownKey, ...options } = {}) {
  const model = await startScriptedModel(script, account);
  try {
    const fullEnv = { ...realAgentEnv({ [cli]: { url: model.url, ownKey } }, newFolder()), ...env };
    return { ...(await session({ agent: cli, env: fullEnv, ...options })), requests: model.requests };
  } finally {
    await model.close();
  }
}

/** An environment in which `name` is this shell script. */
export function withProgram(name, script) {
  const bin = join(newFolder(), "bin");
  mkdirSync(bin);
  writeFileSync(join(bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return { PATH: `${bin}:/usr/bin:/bin`, [`${name.toUpperCase()}_BIN`]: join(bin, name), NODE: process.execPath };
}

export function newImage() {
  const path = join(newFolder(), "dot.png");
  writeFileSync(
    path,
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==",
    "base64",
  );
  return path;
}
