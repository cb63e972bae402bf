import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { session, withProgram } from "./sessions.mjs";

const CLIS = ["copilot", "codex", "claude"];
const programs = Object.fromEntries(CLIS.map((cli) => [cli, withProgram(cli, 'eval "$PLAY"')]));
const failed = (kind, rest = {}) => ({ kind: "failed", failure: { class: kind, ...rest } });

/** A session whose CLI is the shell command `PLAY`, with what the real one printed in the file $SAID. See capture.mjs. */
function replay(name, PLAY = "cat $SAID", options = {}) {
  const [agent] = name.split("-");
  const SAID = fileURLToPath(new URL(`captures/${name}.jsonl`, import.meta.url));
  return session({ agent, env: { ...programs[agent], SAID, PLAY: PLAY.replaceAll("$SAID", '"$SAID"') }, ...options });
}

test.concurrent.each(CLIS)("%s is ended when it stays, and its result kept", async (cli) => {
  const result = await replay(`${cli}-done`, "cat $SAID; sleep 300");
  expect(result).toMatchObject({ ending: { kind: "finished" }, reply: "Done.", ifUnchanged: undefined });
});

test.concurrent("Claude's first result is not its last while it has background work", async () => {
  const untilResult = `sed '/"type":"result"/q' $SAID; sleep 300`;
  const result = await replay("claude-background", untilResult, { idleMs: 4_000 });
  expect(result).toMatchObject({ ending: { kind: "idle" }, reply: "Started." });
  expect(await replay("claude-background")).toMatchObject({ ending: { kind: "finished" }, reply: "Done." });
});

test.each(CLIS)("%s fails when it exits 0 without a result", async (cli) => {
  const { ending } = await replay(
    `${cli}-done`,
    `grep -vE '"type":"(result|turn.completed|session.autopilot_stopped)"' $SAID`,
  );
  expect(ending).toMatchObject(failed("unknown"));
});

test.each([
  ["copilot-interrupted", failed("unknown")],
  ["copilot-weekly-limit", failed("account-limit", { offersAuto: true, resetAt: expect.any(String) })],
  ["copilot-not-licensed", failed("account-refused")],
  ["copilot-policy", failed("account-refused")],
  ["claude-session-limit", failed("account-limit", { resetAt: "2030-03-17T17:46:40.000Z" })],
])("%s", async (name, ending) => expect((await replay(name)).ending).toMatchObject(ending));

test.each([
  ["codex-silent", { class: "unknown", message: "The agent ended without a word." }],
  ["copilot-yolo-cancelled", { class: "account-refused", message: expect.stringContaining("echo a > a.txt") }],
  ["copilot-interrupted", undefined],
  ["claude-denied", undefined],
])("%s with no change is the agent's own failure: %j", async (name, failure) => {
  expect((await replay(name)).ifUnchanged).toEqual(failure && expect.objectContaining(failure));
});

test.each([
  ["copilot-yolo-cancelled", /^bash `echo a > a\.txt`: Permission denied/],
  ["claude-denied", /^Write `.*\.npmrc`: .*sensitive file/],
])("%s names the call that was refused", async (name, detail) => {
  const { activities } = await replay(name);
  expect(activities.find(({ denied }) => denied).detail).toMatch(detail);
});
