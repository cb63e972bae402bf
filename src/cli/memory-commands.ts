import { type Command, Option } from "commander";
import { EXIT } from "../core/errors.js";
import type { Drift } from "../commands/tasks/drift.js";
import type { InitRequest } from "../commands/run/init.js";
import { currentTask, progressText, taskName } from "../views/facts.js";
import { plainLine } from "../views/plain.js";
import { english } from "../views/words.js";
import { command, commandOnRun, here, type Reply, type RunFlag, replying, warn } from "./command.js";
import { addNoteCommands } from "./note-commands.js";
import { settingsOf, withRunOptions } from "./run-options.js";

type InitFlags = Pick<InitRequest, "name" | "dir" | "template" | "from"> & { file?: string };

export function addMemoryCommands(program: Command): void {
  const init = command(program, "init [goal...]", "make a run to carry on by hand; it needs no agent")
    .option("-f, --file <file>", "the goal from a file; - is standard input")
    .option("--name <name>", "a name to call the run by")
    .option("--dir <dir>", "the project's folder, which is made if need be")
    .addOption(new Option("--template <name>", "a way of working").choices(["refactor", "bugs", "module"]))
    .option("--from <dir>", "import .copilot-mission-control/, .copilot-task/, or PROJECT.md and CHANGELOG.md");
  withRunOptions(init).action(replying(initCommand));

  addNoteCommands(program);

  commandOnRun(program, "drift [run]", "hold the edits, and an agent's reply, against what is settled")
    .option("--reply <file>", "an agent's reply; - is standard input")
    .action(
      replying(async (wanted: string | undefined, flags: RunFlag & { reply?: string }) => {
        const reply = flags.reply === undefined ? "" : await (await import("./start.js")).missionFrom([], flags.reply);
        return driftReply(
          await (await import("../commands/tasks/drift.js")).checkDrift(here(), wanted ?? flags.run, reply),
        );
      }),
    );
}

export function addListCommand(program: Command): void {
  command(program, "list", "the runs, with their state, progress and next step")
    .option("--all", "in every workspace that LongRun has seen")
    .option("--archived", "the archived runs")
    .action(
      replying(async (flags: { all?: boolean; archived?: boolean }) => {
        const [{ listRuns }, { listLines }] = await Promise.all([
          import("../commands/inspect/list.js"),
          import("../views/list.js"),
        ]);
        const runs = await listRuns(here(), { ...flags, onDamaged: warn });
        return { json: runs, lines: listLines(runs, flags) };
      }),
    );
}

async function initCommand(words: string[], flags: InitFlags, self: Command): Promise<Reply> {
  const [{ initRun, TEMPLATES }, { missionFrom }] = await Promise.all([
    import("../commands/run/init.js"),
    import("./start.js"),
  ]);
  const { name, dir, template, from } = flags;
  const given = {
    name,
    dir,
    template,
    from,
    mission: await missionFrom(words, flags.file),
    settings: settingsOf(self),
  };
  const { workspace, state, notices } = await initRun({ ...given, cwd: process.cwd(), env: process.env });
  const task = currentTask(state);
  const first = template ? TEMPLATES[template].first : 'longrun task add "THE FIRST STEP" --check "ITS TEST"';
  const withoutTask = state.tasks.length > 0 ? "longrun finalize" : first;
  const lines = [
    `Run ${state.runId} (${plainLine(state.name)}) is yours to carry on by hand, in ${workspace.root}`,
    ...notices,
    ...(state.tasks.length > 0 ? [`Tasks: ${progressText(state, english)}`] : []),
    `Next: ${task ? `${taskName(task)}, then longrun task done ${task.id}` : withoutTask}`,
  ];
  return { json: { ...state, supervisorAlive: false }, lines };
}

function driftReply(drift: Drift): Reply {
  const { findings, inARow, preamble } = drift;
  if (findings.length === 0) return { json: drift, lines: ["No drift."] };
  const lines = findings.map(({ effect, message }) => `${effect === "refusal" ? "✗" : "Warning:"} ${message}`);
  const advice = preamble
    ? ["", `That is ${inARow} drifts in a row. Open a new chat, and begin it with:`, "", preamble]
    : [];
  return { json: drift, lines: [...lines, ...advice], exit: EXIT.failed };
}
