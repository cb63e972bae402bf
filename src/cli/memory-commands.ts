import { Argument, type Command, Option } from "commander";
import { EXIT, LongRunError } from "../core/errors.js";
import type { ContextRequest } from "../operations/context.js";
import type { Drift } from "../operations/drift.js";
import type { InitRequest } from "../operations/init.js";
import type { NewNote } from "../operations/note.js";
import { currentTask, progressText, taskName } from "../views/facts.js";
import { plain, plainLine } from "../views/plain.js";
import { english } from "../views/words.js";
import { collect, command, commandOnRun, here, type Reply, type RunFlag, replying, warn } from "./command.js";
import { settingsOf, withRunOptions } from "./run-options.js";

type InitFlags = Pick<InitRequest, "name" | "dir" | "template" | "from"> & { file?: string };
type NoteFlags = RunFlag & Omit<NewNote, "kind" | "text"> & { title?: string };

const KINDS = ["decision", "contract", "failed", "blocker", "progress", "source"];

export function addMemoryCommands(program: Command): void {
  const init = command(program, "init [goal...]", "make a run to carry on by hand; it needs no agent")
    .option("-f, --file <file>", "the goal from a file; - is standard input")
    .option("--name <name>", "a name to call the run by")
    .option("--dir <dir>", "the project's folder, which is made if need be")
    .addOption(new Option("--template <name>", "a way of working").choices(["refactor", "bugs", "module"]))
    .option("--from <dir>", "import .copilot-mission-control/, .copilot-task/, or PROJECT.md and CHANGELOG.md");
  withRunOptions(init).action(replying(initCommand));

  commandOnRun(program, "context [run]", "print the preamble for a chat window")
    .option("--cold", "add when and why work stopped")
    .option("--full", "print the whole brief")
    .option("--task <id>", "print this task's brief")
    .option("--copy", "put it on the clipboard too")
    .action(replying(contextCommand));

  commandOnRun(program, "note", "record a decision, contract, failed approach, blocker, progress or source")
    .addArgument(new Argument("<kind>").choices(KINDS))
    .argument("<text...>", "the note; for a source, its web address or path")
    .option("--why <text>", "the reason")
    .option("--result <text>", "what came of a failed approach")
    .option("--lesson <text>", "what to learn from it")
    .option("--task <id>", "the task that it is about")
    .option("--supersedes <note>", "the id of the note that it replaces")
    .option("--forbid <package>", "refuse work that depends on this package; repeatable", collect)
    .option("--protect <glob>", "refuse work that changes these files; repeatable", collect)
    .option("--title <text>", "a source's title")
    .action(replying(noteCommand));

  commandOnRun(program, "drift [run]", "hold the edits, and an agent's reply, against what is settled")
    .option("--reply <file>", "an agent's reply; - is standard input")
    .action(
      replying(async (wanted: string | undefined, flags: RunFlag & { reply?: string }) => {
        const reply = flags.reply === undefined ? "" : await (await import("./start.js")).missionFrom([], flags.reply);
        return driftReply(
          await (await import("../operations/drift.js")).checkDrift(here(), wanted ?? flags.run, reply),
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
          import("../operations/list.js"),
          import("../views/list.js"),
        ]);
        const runs = await listRuns(here(), { ...flags, onDamaged: warn });
        return { json: runs, lines: listLines(runs, flags) };
      }),
    );
}

async function initCommand(words: string[], flags: InitFlags, self: Command): Promise<Reply> {
  const [{ initRun, TEMPLATES }, { missionFrom }] = await Promise.all([
    import("../operations/init.js"),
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
  const { workspace, state } = await initRun({ ...given, cwd: process.cwd(), env: process.env });
  const task = currentTask(state);
  const first = template ? TEMPLATES[template].first : 'longrun task add "THE FIRST STEP" --check "ITS TEST"';
  const withoutTask = state.tasks.length > 0 ? "longrun finalize" : first;
  const lines = [
    `Run ${state.runId} (${plainLine(state.name)}) is yours to carry on by hand, in ${workspace.root}`,
    ...(state.tasks.length > 0 ? [`Tasks: ${progressText(state, english)}`] : []),
    `Next: ${task ? `${taskName(task)}, then longrun task done ${task.id}` : withoutTask}`,
  ];
  return { json: { ...state, supervisorAlive: false }, lines };
}

async function contextCommand(
  wanted: string | undefined,
  flags: RunFlag & ContextRequest & { copy?: boolean },
): Promise<Reply> {
  const context = await (await import("../operations/context.js")).contextOf(here(), wanted ?? flags.run, flags);
  if (!flags.copy) return { json: context, lines: [context.text] };
  const copied = (await import("../system/clipboard.js")).copyToClipboard(plain(context.text), process.env);
  warn(
    copied
      ? "Copied to the clipboard."
      : "There is no clipboard here (pbcopy, wl-copy, xclip or xsel). Copy it by hand.",
  );
  return { json: { ...context, copied }, lines: [context.text] };
}

async function noteCommand(kind: NewNote["kind"] | "source", words: string[], flags: NoteFlags): Promise<Reply> {
  const { addNote, noteSource } = await import("../operations/note.js");
  const { run, json: _, title, ...details } = flags;
  const text = words.join(" ");
  const stray = kind === "source" ? Object.keys(details)[0] : title === undefined ? undefined : "title";
  if (stray) throw new LongRunError("bad-input", `--${stray} does not go with \`note ${kind}\`. Leave it out.`);
  if (kind === "source") {
    const source = await noteSource(here(), run, { url: text, title, cwd: process.cwd() });
    return { json: source, lines: [`Noted the source ${plainLine(source.url, 200)}`] };
  }
  const note = await addNote(here(), run, { ...details, kind, text });
  const replaced = flags.supersedes ? `, in place of ${flags.supersedes}` : "";
  return { json: note, lines: [`Noted ${note.id} (${kind}${replaced}): ${plainLine(note.text, 80)}`] };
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
