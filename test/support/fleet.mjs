import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Connection } from "@temporalio/client";
import { LONGRUN, until } from "./project.mjs";

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

/** Temporal's development server on loopback, from TEMPORAL_BIN or the PATH. Its database outlasts `kill`. */
export async function startTemporal() {
  const home = mkdtempSync(join(tmpdir(), "longrun-temporal-"));
  const port = await freePort();
  const options = ["--headless", "--ip", "127.0.0.1", "--port", String(port), "--db-filename", join(home, "db")];
  let child;
  const server = {
    address: `127.0.0.1:${port}`,
    async start() {
      const env = { PATH: process.env.PATH, HOME: home };
      child = spawn(process.env.TEMPORAL_BIN ?? "temporal", ["server", "start-dev", ...options], {
        env,
        stdio: "ignore",
      });
      await once(child, "spawn").catch((cause) => {
        throw new Error("Install temporalio-cli from conda-forge, and put `temporal` on the PATH or in TEMPORAL_BIN.", {
          cause,
        });
      });
      await until(async () => {
        const connection = Connection.lazy({ address: server.address, interceptors: [] });
        return connection.workflowService.describeNamespace({ namespace: "default" }).finally(() => connection.close());
      });
    },
    kill: () => killed(child),
    async remove() {
      await server.kill();
      rmSync(home, { recursive: true, force: true });
    },
  };
  await server.start();
  return server;
}

let queues = 0;

/** A bare repository and a queue for one project, and the means to start workers on them. Call `remove` when done. */
export function makeFleet(project, { address }) {
  const remote = join(project.outside, "remote.git");
  const git = (...args) => execFileSync("git", args, { env: project.env, encoding: "utf8" }).trim();
  git("init", "--quiet", "--bare", remote);
  const queue = `queue-${++queues}`;
  const server = ["--temporal", address, "--queue", queue];
  const children = [];
  return {
    remote,
    queue,
    /** What `run` needs. */
    flags: [...server, "--remote", remote],
    refs: () => git("--git-dir", remote, "for-each-ref", "--format=%(refname)"),
    /** A worker with no checkout and a home of its own. Its agents know it as $WORKER. Resolves when it is polling. */
    async worker(name, { jobs = 1, env, program = LONGRUN } = {}) {
      const cwd = join(project.outside, name);
      mkdirSync(cwd, { recursive: true });
      const child = spawn(process.execPath, [program, "fleet", "serve", ...server, "--jobs", String(jobs)], {
        cwd,
        env: { ...project.env, LONGRUN_HOME: cwd, WORKER: name, ...env },
      });
      children.push(child);
      const worker = { child, output: "", exit: once(child, "exit").then(([code]) => code) };
      for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (worker.output += text));
      await until(() => worker.output.includes(" at a time ") || child.exitCode !== null);
      if (child.exitCode !== null) throw new Error(`The worker did not start: ${worker.output}`);
      return worker;
    },
    remove: async () => {
      await Promise.all(children.map(killed));
    },
  };
}

async function killed(child) {
  if (child.exitCode === null && child.signalCode === null && child.kill("SIGKILL")) await once(child, "exit");
}
