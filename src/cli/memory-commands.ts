import { type Command, Option } from "commander";
import { EXIT } from "../core/errors.js";
import { progressOf } from "../core/queries.js";
import type { Drift } from "../commands/tasks/drift.js";
import type { InitRequest } from "../commands/run/init.js";
import { currentTask, taskName } from "../views/facts.js";
import { plainLine } from "../views/plain.js";
import { command, commandOnRun, here, type Reply, type RunFlag, replying, terminalSpeaker, warn } from "./command.js";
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
      replying(async (flags: { all?: boolean; archived?: boolean; json?: boolean }) => {
        const [{ listRuns }, { listLines }] = await Promise.all([
          import("../commands/inspect/list.js"),
          import("../views/list.js"),
        ]);
        const say = terminalSpeaker();
        const runs = await listRuns(here(), {
          ...flags,
          language: flags.json ? "en" : say.language,
          onDamaged: (said) => warn(say.text(said)),
        });
        return { json: runs, lines: listLines(runs, flags, say) };
      }),
    );
}

async function initCommand(words: string[], flags: InitFlags, self: Command): Promise<Reply> {
  const [{ initRun }, { missionFrom }] = await Promise.all([import("../commands/run/init.js"), import("./start.js")]);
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
  const say = terminalSpeaker();
  const withoutTask = state.tasks.length > 0 ? say("init.next-finalize") : say(`init.first-${template ?? "refactor"}`);
  const lines = [
    say("init.made", { runId: state.runId, name: plainLine(state.name), root: workspace.root }),
    ...notices.map((notice) => say.text(notice)),
    ...(state.profile === "research" ? [say("init.research")] : []),
    ...(state.tasks.length > 0 ? [say("init.tasks", progressOf(state))] : []),
    task ? say("init.next-task", { task: taskName(task), id: task.id }) : withoutTask,
  ];
  return { json: { ...state, supervisorAlive: false }, lines };
}

function driftReply(drift: Drift): Reply {
  const { findings, inARow, preamble } = drift;
  const say = terminalSpeaker();
  if (findings.length === 0) return { json: drift, lines: [say("drift.none")] };
  const lines = findings.map((finding) => say(`drift.${finding.effect}`, { finding }));
  const advice = preamble ? ["", say("drift.new-chat", { inARow }), "", preamble] : [];
  return { json: drift, lines: [...lines, ...advice], exit: EXIT.failed };
}
