import { Argument, type Command } from "commander";
import { LongRunError } from "../core/errors.js";
import { words } from "../core/words/index.js";
import type { ContextRequest } from "../commands/inspect/context.js";
import type { NewNote } from "../commands/tasks/note.js";
import { plain, plainLine } from "../views/plain.js";
import { collect, commandOnRun, here, type Reply, type RunFlag, replying, terminalSpeaker, warn } from "./command.js";

type NoteFlags = RunFlag & Omit<NewNote, "kind" | "text"> & { title?: string };

const KINDS = ["decision", "contract", "failed", "blocker", "progress", "source"];

export function addNoteCommands(program: Command): void {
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
}

async function contextCommand(
  wanted: string | undefined,
  flags: RunFlag & ContextRequest & { copy?: boolean },
): Promise<Reply> {
  const context = await (await import("../commands/inspect/context.js")).contextOf(here(), wanted ?? flags.run, flags);
  if (!flags.copy) return { json: context, lines: [context.text] };
  const copied = (await import("../system/clipboard.js")).copyToClipboard(plain(context.text), process.env);
  warn(terminalSpeaker()(copied ? "context.copied" : "context.no-clipboard"));
  return { json: { ...context, copied }, lines: [context.text] };
}

async function noteCommand(kind: NewNote["kind"] | "source", parts: string[], flags: NoteFlags): Promise<Reply> {
  const { addNote, noteSource, ruleToOffer } = await import("../commands/tasks/note.js");
  const { run, json: _, title, ...details } = flags;
  const say = terminalSpeaker();
  const text = parts.join(" ");
  const stray = kind === "source" ? Object.keys(details)[0] : title === undefined ? undefined : "title";
  if (stray) throw new LongRunError("bad-input", words("note.stray-flag", { flag: stray, kind }));
  if (kind === "source") {
    const source = await noteSource(here(), run, { url: text, title, cwd: process.cwd() });
    return { json: source, lines: [say("note.source", { url: plainLine(source.url, 200) })] };
  }
  const note = await addNote(here(), run, { ...details, kind, text, cwd: process.cwd() });
  const offer = ruleToOffer(here(), note);
  const lines = [
    say("note.noted", { id: note.id, kind, replaced: flags.supersedes, text: plainLine(note.text, 80) }),
    ...(note.protect ? [say("note.protects", { globs: plainLine(note.protect.join(", ")) })] : []),
    ...(offer ? [say.text(offer)] : []),
  ];
  return { json: { ...note, offer: offer && offer.message }, lines };
}
