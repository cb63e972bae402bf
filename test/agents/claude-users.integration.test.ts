import { chownSync, copyFileSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { realAgentEnv } from "../support/real-agents.mjs";
import { newFolder, realSession, withProgram } from "./sessions.mjs";

const NOBODY = 65_534;

// The other tests run Claude Code as whoever runs the suite. Root can be an ordinary user as well.
test.runIf(process.getuid() === 0)("the real claude works as an ordinary user too", async () => {
  const home = mkdtempSync(join(tmpdir(), "longrun-nobody-"));
  chownSync(home, NOBODY, NOBODY);
  // The checkout may be closed to other users.
  const PROGRAM = join(home, "claude");
  copyFileSync(realAgentEnv({ claude: "unused" }, newFolder()).CLAUDE_BIN, PROGRAM);
  const options = `{ uid: ${NOBODY}, gid: ${NOBODY}, stdio: "inherit" }`;
  const asNobody = `process.exit(child_process.spawnSync(process.env.PROGRAM, process.argv.slice(1), ${options}).status)`;
  const { CLAUDE_BIN } = withProgram("claude", `echo "$@" > arguments; exec node -e '${asNobody}' -- "$@"`);
  const user = vi.spyOn(process, "getuid").mockReturnValue(NOBODY);
  onTestFinished(() => {
    user.mockRestore();
    rmSync(home, { recursive: true, force: true });
  });

  const script = [{ shell: "grep -e --dangerously-skip-permissions arguments && touch made" }, "Made it."];
  const env = { CLAUDE_BIN, PROGRAM, HOME: home, TMPDIR: home, XDG_CACHE_HOME: home };
  const result = await realSession("claude", script, { cwd: home, env });
  expect(result).toMatchObject({ ending: { kind: "finished" }, reply: "Made it." });
  expect(statSync(join(home, "made")).uid).toBe(NOBODY);
});
