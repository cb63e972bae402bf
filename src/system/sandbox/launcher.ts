import { spawn } from "node:child_process";
import { once } from "node:events";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import type { SandboxRuntimeConfig } from "@anthropic-ai/sandbox-runtime";
// The package's index would also load its schemas, with a second copy of zod.
import { SandboxManager } from "@anthropic-ai/sandbox-runtime/dist/sandbox/sandbox-manager.js";
import { messageOf } from "../../core/errors.js";
import { liveProcesses } from "../process-table.js";

// The library holds one list of hosts for a whole process, so each sandbox has this small process to itself.

export interface Launch {
  config: SandboxRuntimeConfig;
  command: string;
  env: NodeJS.ProcessEnv;
  /** Text in the environment of the program itself, which the sandbox's own processes lack. */
  mark: string;
}

/** What the launcher sends back. `violation` is a line of the library's, such as `deny openat /etc/hosts`. */
export type News = { violation: string } | { problem: string };

process.once("message", (launch: Launch) => {
  void run(launch)
    .catch((error: unknown) => tell({ problem: messageOf(error) }).then(() => 1))
    .then((exitCode) => process.exit(exitCode));
});

async function run({ config, command, env, mark }: Launch): Promise<number> {
  const wrapped = await prepare(config, command);
  // The library would close the network at SIGINT, while the program may still have a last word.
  process.removeAllListeners("SIGINT").on("SIGINT", () => interrupt(mark));
  const told = new Set<string>();
  let telling: Promise<unknown> = Promise.resolve();
  SandboxManager.getSandboxViolationStore().subscribe((violations) => {
    const line = violations.at(-1)?.line;
    if (line === undefined || told.has(line)) return;
    told.add(line);
    telling = tell({ violation: line });
  });
  const [exitCode] = await once(spawn("/bin/sh", ["-c", `exec ${wrapped}`], { env, stdio: "inherit" }), "exit");
  await nextTurn();
  await telling;
  return exitCode ?? 128;
}

/** The library waits under a second for its helpers, which a busy machine can miss. */
async function prepare(config: SandboxRuntimeConfig, command: string, tries = 4): Promise<string> {
  try {
    await SandboxManager.initialize(config, undefined, true);
    return await SandboxManager.wrapWithSandbox(command, "/bin/bash");
  } catch (error) {
    if (tries === 1) throw error;
    await SandboxManager.reset();
    await sleep(100);
    return prepare(config, command, tries - 1);
  }
}

/** A signal does not pass through the sandbox, so the program is found and sent one of its own. */
function interrupt(mark: string): void {
  const inside = liveProcesses().filter(({ environment }) => environment.includes(mark));
  const first = inside.find(({ parent }) => !inside.some(({ pid }) => pid === parent));
  if (first) process.kill(first.pid, "SIGINT");
}

function tell(news: News): Promise<unknown> {
  return new Promise((resolve) => process.send!(news, resolve));
}
