import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { afterAll, describe, expect, test, vi } from "vitest";
import { endProcessesOf, runProcess } from "../../src/system/process.js";

const folder = mkdtempSync(join(tmpdir(), "longrun-process-"));
afterAll(() => rmSync(folder, { recursive: true }));
const newOwner = () => crypto.randomUUID().replaceAll("-", "");
const env = { PATH: process.env.PATH, NODE: process.execPath };

async function sh(script, options = {}) {
  let out = "";
  const onStdout = (chunk) => (out += chunk);
  const request = { command: "/bin/sh", args: ["-c", script], cwd: folder, env, owner: newOwner(), onStdout };
  return { ...(await runProcess({ ...request, ...options })), out };
}

function isAlive(pid) {
  expect(Number(pid)).toBeGreaterThan(1);
  if (process.platform !== "linux")
    return /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", `${+pid}`]).stdout.toString());
  return existsSync(`/proc/${+pid}`) && !/\) Z /.test(readFileSync(`/proc/${+pid}/stat`, "latin1"));
}

/** Starts a sleeper in a session of its own and prints its id. */
const runaway = (options) =>
  `"$NODE" -e 'const c = child_process.spawn("/bin/sleep", ["300"], { detached: true, ${options} }); c.unref(); console.log("%s", c.pid)'`;

describe("runProcess", () => {
  test("passes input, output and the exit code", async () => {
    expect(await sh("cat; exit 3", { input: "héllo" })).toEqual({ ending: "exited", exitCode: 3, out: "héllo" });
  });

  test("copes with a program that leaves its input unread", async () => {
    expect((await sh("true", { input: "x".repeat(5e6) })).exitCode).toBe(0);
  });

  test("names a missing program", async () => {
    expect((await sh("", { command: join(folder, "absent") })).ending).toBe("not-found");
  });

  test.each([
    ["timed-out", "while :; do echo .; sleep 0.02; done", { timeoutMs: 100 }],
    ["idle", "sleep 300", { idleMs: 50 }],
    ["stopped", "sleep 300", { signal: AbortSignal.abort() }],
    ["exited", "sleep 0.05", { timeoutMs: 40 * 86_400_000, idleMs: 40 * 86_400_000 }],
  ])("ends as %s", async (ending, script, options) => {
    expect((await sh(script, options)).ending).toBe(ending);
  });

  test.each([
    ["holds the pipes", "sleep 300 & echo $!"],
    ["cleared its environment", "env -i /bin/sleep 300 >/dev/null 2>&1 & echo $!"],
    ["left the session", runaway('stdio: "ignore"')],
    ["ignores SIGTERM", "trap '' TERM; sleep 300 & echo $!"],
  ])("ends a process that %s", async (_, script) => {
    const { exitCode, out } = await sh(script);
    expect([exitCode, isAlive(out)]).toEqual([0, false]);
  });

  test.runIf(process.platform === "linux")("ends a process that only the pipes give away", async () => {
    expect(isAlive((await sh(runaway('stdio: "inherit", env: {}'))).out)).toBe(false);
  });

  test("ends the process before it throws what a listener threw", async () => {
    let pid;
    const onStdout = (chunk) => {
      pid = `${chunk}`;
      throw new Error("disk full");
    };
    await expect(sh("echo $$; sleep 300", { onStdout })).rejects.toThrow("disk full");
    expect(isAlive(pid)).toBe(false);
  });

  test("leaves alone another call of the same owner", async () => {
    const owner = newOwner();
    const [, other] = await Promise.all([sh("true", { owner }), sh("sleep 0.2", { owner })]);
    expect(other.exitCode).toBe(0);
  });
});

describe("a supervisor that is killed", () => {
  const bundle = join(folder, "process.cjs");
  buildSync({
    entryPoints: ["src/system/process.ts"],
    bundle: true,
    platform: "node",
    outfile: bundle,
    external: ["./sandbox/*"],
  });
  const program = (body) =>
    `const { runProcess, reapOnDeath, endProcessesOf } = require(${JSON.stringify(bundle)}); ${body}`;
  const running = (script, owner) =>
    `runProcess({ ...${JSON.stringify({ command: "/bin/sh", args: ["-c", script], cwd: "/", env, owner })}, onStdout: (c) => process.stdout.write(c) });`;

  async function supervise(body) {
    const supervisor = spawn(process.execPath, ["-e", program(body)]);
    const [pid] = await once(supervisor.stdout, "data");
    const kill = () => supervisor.kill("SIGKILL") && once(supervisor, "close");
    return { pid: `${pid}`, kill };
  }

  test("leaves processes that the next one ends", async () => {
    const owner = newOwner();
    const { pid, kill } = await supervise(running(`${runaway('stdio: "ignore"')}; sleep 300`, owner));
    await kill();
    expect(isAlive(pid)).toBe(true);
    await endProcessesOf(owner);
    expect(isAlive(pid)).toBe(false);
  });

  test.each([`${runaway('stdio: "ignore"')}; sleep 300`, "echo $$; exec env -i /bin/sleep 300"])(
    "has its own processes reaped, and no other's (%#)",
    async (script) => {
      const body = `reapOnDeath(); ${running(script, newOwner())}`;
      const [first, second] = await Promise.all([supervise(body), supervise(body)]);
      await first.kill();
      await vi.waitFor(() => expect(isAlive(first.pid)).toBe(false), 10_000);
      expect(isAlive(second.pid)).toBe(true);
      await second.kill();
    },
  );

  test("is not kept alive by its reaper", () => {
    expect(spawnSync(process.execPath, ["-e", program("reapOnDeath()")], { timeout: 20_000 }).status).toBe(0);
  });

  test("spares itself and its parents when it was started by a process of the same owner", async () => {
    const owner = newOwner();
    const CODE = program(`endProcessesOf("${owner}").then(() => console.log("inner"))`);
    expect((await sh('"$NODE" -e "$CODE"; echo outer', { owner, env: { ...env, CODE } })).out).toBe("inner\nouter\n");
  });

  test("does not hide its processes from an outer one", async () => {
    const inner = running(`${runaway('stdio: "ignore"')}; sleep 300`, newOwner());
    const CODE = program(inner.replace("process.stdout.write(c)", "process.stdout.write(c, () => process.exit())"));
    expect(isAlive((await sh('"$NODE" -e "$CODE"', { env: { ...env, CODE } })).out)).toBe(false);
  });
});
