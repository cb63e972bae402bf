import { mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { readIfThere, replaceFile } from "../system/files.js";
import { homeOf } from "./home.js";

/** An open session of Copilot, Claude Code or Codex. */
export interface HostSession {
  id: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** When the event of this hook happened, if the host says. */
  eventAt?: number;
}

/** Where a session's run is, so that a hook finds it, or that there is none, with one read. The run's `host` decides. */
export interface SessionPointer {
  root: string;
  runId: string;
  /** The host has compacted the conversation, and it has not been given the run's context since. */
  compacted?: boolean;
  /** The `eventAt` of the stop from which it was last sent back. */
  sentBackAt?: number;
}

export function readPointer(session: HostSession): SessionPointer | undefined {
  const text = readIfThere(pathOf(session));
  return text ? JSON.parse(text) : undefined;
}

export function writePointer(session: HostSession, pointer: SessionPointer): void {
  const path = pathOf(session);
  mkdirSync(dirname(path), { recursive: true });
  replaceFile(path, JSON.stringify(pointer));
}

export function dropPointer(session: HostSession): void {
  rmSync(pathOf(session), { force: true });
}

function pathOf({ id, env }: HostSession): string {
  return join(homeOf(env), "sessions", `${id.replace(/[^\w-]/g, "_").slice(-200)}.json`);
}
