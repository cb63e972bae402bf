import { execFile } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { LONGRUN } from "../support/project.mjs";
import { startScriptedModel } from "../support/scripted-model.mjs";
import { testProject } from "../support/test-project.js";
import { blocksOf, commandsIn, PAGES } from "./manual.js";

/** These blocks are only parsed, by manual-text.test.ts. Any other is run, if it calls no program but those below. */
const ELSEWHERE = [
  /^npm /m, // the registry; `npm run test:install` follows those steps
  /longrun pr\b|--pr\b/, // GitHub: test/pr
  /--temporal|longrun fleet/, // Temporal: test/fleet
  /^longrun ui/, // it serves until it is stopped: test/web
  /--sandbox/, // system packages: test/sandbox
  /longrun (un)?install/, // a host: test/hosts
];
const PROGRAMS = ["longrun", "printf", "echo", "test", "grep", "cd", "mkdir", "cat"];
const RUN_BY_ANOTHER_TEST = ["docs/by-hand.md"];

/** What a block takes for granted. */
const GIVEN: [RegExp, string][] = [
  [/^longrun (report|note|verify|checkpoint)/, 'longrun list --json | grep -q runId || longrun "Add CSV export"'],
  [/^longrun steer/, 'longrun init "Add an API" && longrun task add "The API" --id api'],
  [/--tasks tasks.md/, "echo '- [ ] Add the API' > tasks.md"],
];

// As a reader would, it lets a run end before it types the next command. A watch would go on until morning.
const LONGRUN_AND_WAIT = `longrun() {
  node '${LONGRUN}' "$@" || return
  case "$*" in *watch-until-deadline*) node '${LONGRUN}' stop;; esac
  if [ -e .git/longrun/supervisor.pid ]; then node '${LONGRUN}' status --watch > /dev/null; fi
}`;
const WORK = 'echo "See https://example.org/a" | tee -a report.md > "$LONGRUN_RUN_ID.md"';
const plan = (check) => JSON.stringify({ tasks: [{ id: "api", title: "Add the API", checks: [check] }] });

/** The default agent is a script. An agent that a block names is the pinned CLI, on a scripted model. */
async function readersProject() {
  const model = await startScriptedModel(({ prompt }) => {
    if (prompt.includes("You plan a long job")) return plan("test -e planned");
    if (/# Your task: /.test(prompt)) return [{ shell: "touch planned" }, "Done."];
    return '{"score": 9, "approved": true}';
  });
  onTestFinished(model.close);
  const manifest = { name: "shop", version: "1.0.0", scripts: { test: "true" } };
  const files = { "package.json": manifest, "package-lock.json": { lockfileVersion: 3, packages: { "": manifest } } };
  const project = testProject(files, { agents: { copilot: model.url, codex: model.url } });
  const script = `#!/bin/sh
if cat | grep -q "You plan a long job"; then echo '${plan("test -s RUN.md")}' | sed "s/RUN/$LONGRUN_RUN_ID/"
else ${WORK}; fi`;
  writeFileSync(join(project.root, "my-agent.sh"), script, { mode: 0o755 });
  const config = {
    agent: `cmd:${project.root}/my-agent.sh`,
    openai: { baseUrl: `${model.url}/v1`, keyVariable: "KEY" },
  };
  project.write({ "longrun.config.json": config });
  const offline = { npm_config_offline: "true", npm_config_audit: "false", npm_config_update_notifier: "false" };
  Object.assign(project.env, offline, { KEY: "scripted-key", GH_BIN: join(project.outside, "no-gh") });
  return project;
}

const toRun = (page) => blocksOf(page).filter((block) => !ELSEWHERE.some((pattern) => pattern.test(block)));

test.each(PAGES.filter((page) => toRun(page).length > 0 && !RUN_BY_ANOTHER_TEST.includes(page)))(
  "the commands of %s work as written",
  async (page) => {
    const project = await readersProject();
    for (const block of toRun(page)) {
      const others = commandsIn(block.replace(/>+ *\S+$/gm, "")).filter(([program]) => !PROGRAMS.includes(program));
      expect(others, "Add the program to PROGRAMS if it stays in the project, or else to ELSEWHERE").toEqual([]);
      const given = GIVEN.flatMap(([pattern, script]) => (pattern.test(block) ? script : []));
      const script = [LONGRUN_AND_WAIT, ...given, block].join("\n");
      await promisify(execFile)("sh", ["-ec", script], { cwd: project.root, env: project.env }).catch((failure) =>
        expect.fail(`${block}\nended with ${failure.code}:\n${failure.stdout}${failure.stderr}`),
      );
    }
    // A run in the background exits 0 before it has done anything.
    for (const id of project.has(".longrun/runs") ? readdirSync(join(project.root, ".longrun/runs")) : []) {
      const { state, reason, mode } = await project.status(id);
      if (mode !== "watch-until-deadline" && !["hosted", "rewound"].includes(reason?.code))
        expect(state, reason?.message).toBe("complete");
    }
  },
);
