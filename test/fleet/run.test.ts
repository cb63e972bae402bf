import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join, resolve } from "node:path";
import { Client, Connection } from "@temporalio/client";
import { expect, onTestFinished, test } from "vitest";
import { files as packed, version } from "../../package.json";
import { freePort } from "../support/fleet.mjs";
import { realAgentEnv } from "../support/real-agents.mjs";
import { startScriptedModel } from "../support/scripted-model.mjs";
import { CREATE_FILE, fileTasks, until } from "../support/test-project.js";
import { GATE, onFleet, sharedServer } from "./setup.js";

const server = sharedServer();

/** Every payload in the history of the queue's workflows, as text. */
async function sentThrough(queue) {
  const connection = await Connection.connect({ address: server.address });
  onTestFinished(() => connection.close());
  const { workflow } = new Client({ connection });
  const texts: string[] = [];
  const collect = (value) =>
    value instanceof Uint8Array
      ? texts.push(Buffer.from(value).toString())
      : typeof value === "object" && Object.values(value ?? {}).forEach(collect);
  for await (const { workflowId } of workflow.list({ query: `TaskQueue = "${queue}"` }))
    collect(await workflow.getHandle(workflowId).fetchHistory());
  return texts.join("\n");
}

test("workers do the work, the supervisor decides, and no secret passes through Temporal", async () => {
  const files = { "mission.md": `Do it with supervisor-secret. ${"Long. ".repeat(2000)} THE END`, "keep.txt": "keep" };
  const { project, fleet, run, placed, open, expectEachAcceptedOnce } = onFleet(server, ["a", "b"], files);
  project.env.MY_TOKEN = "supervisor-secret";
  const script = `${GATE}
    test -f installed && test -z "$TEMPORAL_PROFILE_OF_WORKER" || exit 1
    grep -q "THE END" "$(sed -n 's/^(Read the rest first: \\(.*\\))$/\\1/p' "$BRIEF")" || exit 1
    echo "said $MY_TOKEN"; report "{\\"summary\\": \\"used $MY_TOKEN\\"}"
    case $LONGRUN_TASK_ID$LONGRUN_ATTEMPT in a1) exit;; b1) rm keep.txt;; *) echo keep > keep.txt;; esac
    ${CREATE_FILE}`;
  const running = run(script, "-f", "mission.md", "--check", "test -f keep.txt", "--setup", "touch installed");
  await until(async () => (await project.longrun("status")).stdout.includes("a, b on the queue: no worker is polling"));

  const env = { MY_TOKEN: "worker-secret", TEMPORAL_PROFILE_OF_WORKER: "x" };
  const worker = await fleet.worker("one", { jobs: 2, env });
  await placed(2);
  expect((await project.longrun("status")).stdout).toMatch(new RegExp(`a, b on ${worker.child.pid}@.*: working`));
  open("one");
  expectEachAcceptedOnce(await running.done);
  const refusals = project.journal().flatMap(({ task, refusal }) => (refusal ? `${task} ${refusal.kind}` : []));
  expect(refusals.sort()).toEqual(["a check", "b regression"]);
  expect(project.has("installed")).toBe(false);
  expect(project.git("for-each-ref", "refs/longrun/fleet")).toBe("");
  expect(readFileSync(join(project.runDir(), "attempts/0001-worker-a/output.log"), "utf8")).toBe("said ${MY_TOKEN}\n");
  const sent = await sentThrough(fleet.queue);
  expect(sent).toContain("used ${MY_TOKEN}");
  expect(sent).not.toMatch(/(supervisor|worker)-secret/);
});

test("a limited worker rests until its reset while the others go on, and a failed --setup pauses", async () => {
  const { project, fleet, run, starts, expectEachAcceptedOnce } = onFleet(server, ["a", "b", "c"]);
  const limited = await fleet.worker("limited");
  const script = `[ $WORKER = limited ] && { echo "Rate limit reached. Try again in 3 hours." >&2; exit 1; }; ${CREATE_FILE}`;
  const failed = await run(script, "--setup", "echo no compiler; false").done;
  expect(failed.code).toBe(4);
  expect(failed.stdout).toMatch(/--setup failed on .*no compiler/);

  const resumed = project.start(["resume", "--foreground", "--setup", "true"]);
  await until(() => limited.output.includes("Taking no work until"));
  await fleet.worker("free");
  expectEachAcceptedOnce(await resumed.done);
  expect(starts().map(({ worker }) => worker)).toEqual(["limited", "free", "free", "free"]);
  expect(project.state().recoveryState.holds).toEqual([]);
  expect(project.state().tasks.map(({ retries }) => retries)).toEqual([0, 0, 0]);
});

test("an agent that only the worker has shows what it does and spends, and the budget holds", async () => {
  const { project, fleet, open } = onFleet(server, ["a", "b"]);
  const model = await startScriptedModel(() => [{ shell: `${GATE}; ${CREATE_FILE}` }, "Done."]);
  onTestFinished(() => model.close());
  await fleet.worker("one", { env: realAgentEnv({ claude: model.url }, project.outside) });
  const running = project.run("--tasks", "tasks.json", "--agent", "claude", "--max-tokens", "100", ...fleet.flags);
  await until(() => readFileSync(join(project.runDir(), "hook-events.jsonl"), "utf8").match(/"task":"a".*"Bash"/));
  open("one");
  expect((await running).code).toBe(4);
  expect(project.state()).toMatchObject({ reason: { code: "budget" }, usage: { sessions: 1, tokens: 240 } });
  expect((await project.longrun("logs")).stdout).toMatch(/a is on \d+@.*: working[^]*finished \(a: .*240 tokens\)/);
});

test("the packed package serves as a worker, and refuses another version's attempts by name", async () => {
  const { project, fleet, run, expectEachAcceptedOnce } = onFleet(server, ["a"]);
  const installed = join(project.outside, "node_modules/longrun");
  mkdirSync(installed, { recursive: true });
  // The tarball holds what `files` names. `npm pack` itself would rebuild dist/ under the other tests.
  execFileSync("cp", ["-R", "package.json", ...packed, installed]);
  for (const name of ["@temporalio", "fs-native-extensions"])
    symlinkSync(resolve("node_modules", name), join(installed, "..", name));
  const program = join(installed, "dist/longrun.js");
  const [chunk] = execFileSync("grep", ["-rlF", `version="${version}"`, join(installed, "dist")], {
    encoding: "utf8",
  }).split("\n");
  const source = readFileSync(chunk!, "utf8");
  writeFileSync(chunk!, source.replace(`version="${version}"`, 'version="99.0.0"'));
  const other = await fleet.worker("other", { program });
  const refused = await run(CREATE_FILE, "--backoff", "1s").done;
  expect(refused.code).toBe(4);
  expect(refused.stdout).toMatch(new RegExp(`${other.child.pid}@\\S+ has LongRun 99.0.0 and refuses .* ${version}`));

  writeFileSync(chunk!, source);
  other.child.kill("SIGTERM");
  await fleet.worker("same", { program });
  expectEachAcceptedOnce(await project.longrun("resume", "--foreground", "--backoff", "1m"));
});

test("a server or remote that cannot be used is named at the start, and no run is made", async () => {
  const { project, fleet } = onFleet(server, ["a"]);
  const nowhere = `127.0.0.1:${await freePort()}`;
  const mute = createServer((socket) => socket.on("error", () => {})).listen(0, "127.0.0.1");
  onTestFinished(() => void mute.close());
  await once(mute, "listening");
  const silent = `127.0.0.1:${(mute.address() as AddressInfo).port}`;
  const run = ["run", "--tasks", "tasks.json", "--agent", "cmd:true", ...fleet.flags];
  const cases = [
    [[...run, "--temporal", nowhere], {}, `The Temporal server ${nowhere} cannot be reached`],
    [["fleet", "serve", "--temporal", nowhere], {}, `The Temporal server ${nowhere} cannot be reached`],
    [[...run, "--remote", "../nothing.git"], {}, "The remote ../nothing.git cannot be reached"],
    [[...run, "--temporal", silent], {}, `The Temporal server ${silent} cannot be reached`],
    [[...run, "--remote", `git://${silent}/code`], {}, "it gave no answer in time"],
    [run, { TEMPORAL_NAMESPACE: "elsewhere" }, "Namespace elsewhere is not found"],
    // The development server speaks no TLS, which a key turns on.
    [run, { TEMPORAL_API_KEY: "some-api-key" }, "SSL"],
    [run, { TEMPORAL_TLS_SERVER_CA_CERT_PATH: "no-such.pem" }, "no-such.pem"],
  ] as const;
  for (const [args, env, message] of cases) {
    const { code, stderr } = await project.start(args, { env }).done;
    expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
  }
  expect(project.has(".longrun")).toBe(false);
});

test("a worker's clone takes the hash function of the repository", async () => {
  const { project, fleet, run, expectEachAcceptedOnce } = onFleet(server, ["a"], {}, { git: false });
  const remote = join(project.outside, "remote.git");
  rmSync(remote, { recursive: true });
  project.git("init", "--quiet", "--object-format=sha256", "--bare", remote);
  project.git("init", "--quiet", "--object-format=sha256");
  await fleet.worker("one");
  expectEachAcceptedOnce(await run(CREATE_FILE).done);
});

test("a run's sandbox goes with its attempts, and a worker's own cannot be widened", async () => {
  const { project, fleet } = onFleet(server, ["a"]);
  const work = ["--tasks", "tasks.json", "--agent", `cmd:echo x > "$OUTSIDE/escaped"; ${CREATE_FILE}`, ...fleet.flags];
  const worker = await fleet.worker("open");
  expect((await project.run(...work, "--sandbox")).code).toBe(0);
  expect(project.state().remarks).toContainEqual(expect.objectContaining({ kind: "sandbox", task: "a" }));

  worker.child.kill();
  await worker.exit;
  project.write({ "tasks.json": fileTasks("b"), "../closed/longrun.config.json": { sandbox: true } });
  await fleet.worker("closed");
  expect((await project.run(...work, "--sandbox", "--allow-write", project.outside)).code).toBe(0);
  expect(project.has("../escaped")).toBe(false);
});
