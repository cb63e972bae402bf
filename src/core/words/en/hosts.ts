import type { Words } from "../schema.js";
import type { Lines } from "../speaker.js";
import { install } from "./hosts-install.js";

type Named = { wanted: string; runs: string[] };
type Started = { runId: string; pid: number };

export const hosts = {
  "flag.no-duration": ({ flag, given }: { flag: string; given: string }) =>
    `${flag} "${given}" is not a duration. Give one such as 45s or 30m.`,

  "find.no-run": ({ root }: { root: string }) =>
    `There is no run in ${root}. To see the projects in its subfolders, type: longrun list. Start one with: longrun "<mission>"`,
  "find.unknown": ({ wanted, runs }: Named, say) =>
    `No run is called "${wanted}". ${runs.length > 0 ? `Name one of: ${say.list(runs, 10)}` : "This workspace has no runs."}`,
  "find.several": ({ wanted, runs }: Named, say) => `"${wanted}" fits several runs. Name one of: ${say.list(runs, 10)}`,
  "find.in-several-folders": ({ wanted, folders }: { wanted: string; folders: string[] }, say) =>
    `Several projects have a run called "${wanted}". Go to the one that you mean: ${say.list(folders, 10)}`,
  "find.moved": ({ root }: { root: string }, say) =>
    `The workspace was moved or deleted: it is no longer at ${root}. Go to where it is now, and continue with: ${say.command("resume")}`,

  "context.work-gone": ({ tasks }: { tasks: string[] }, say) =>
    `The work of ${say.list(tasks)} is gone from the files, so it is no longer done. Bring it back, or reopen it with: ${say.command("reconcile")}`,
  "context.copied": () => "Copied to the clipboard.",
  "context.no-clipboard": () => "There is no clipboard here (pbcopy, wl-copy, xclip or xsel). Copy it by hand.",

  "init.no-goal": () => 'The goal is empty. Give one: longrun init "Build a blog"',
  "init.two-task-lists": () => "--from and --tasks both give the tasks. Leave one out.",
  "init.file-in-the-way": ({ dir }: { dir: string }) =>
    `--dir ${dir} cannot be a folder: a file is in the way. Name another.`,
  "init.method-refactor": () => "Refactor in small steps; behaviour stays the same",
  "init.method-bugs": () => "Fix one issue at a time, and prove each fix",
  "init.method-module": () => "Contracts come before code, and change only with a reason",
  "init.first-refactor": () => 'Next: longrun task add "THE FIRST STEP" --check "ITS TEST"',
  "init.first-bugs": () => 'Next: longrun task add --id BUG-1 --file PATH --note "WHAT IS WRONG"',
  "init.first-module": () => 'Next: longrun note contract "A SIGNATURE, WITH ITS ERRORS"',
  "init.made": ({ runId, name, root }: { runId: string; name: string; root: string }) =>
    `Run ${runId} (${name}) is yours to carry on by hand, in ${root}`,
  "init.research": () =>
    "This is a research run, so its documents must cite their sources. For other work, give --profile.",
  "init.tasks": ({ done, total, percent }: { done: number; total: number; percent: number }) =>
    `Tasks: ${done}/${total}, ${percent}%`,
  "init.next-task": ({ task, id }: { task: string; id: string }, say) =>
    `Next: ${task}, then ${say.command("task", "done", id)}`,
  "init.next-finalize": (_: void, say) => `Next: ${say.command("finalize")}`,

  "heartbeat.no-run": ({ root }: { root: string }) => `There is no run in ${root}.`,
  "heartbeat.left": ({ runId, state, why }: { runId: string; state: string; why?: Words }, say) =>
    `Run ${runId} is ${state}${why ? `, and is left alone: ${say.text(why)}` : "."}`,
  "heartbeat.waits": ({ runId, until }: { runId: string; until: string }) =>
    `Run ${runId} is running, and waits until ${until}.`,
  "heartbeat.busy": ({ why }: { why: Words }, say) => `The next beat will try again. ${say.text(why)}`,
  "heartbeat.by-hand": (_: void, say) =>
    `It is carried on by hand. To let an agent go on while you are away, type: ${say.command("heartbeat", "--advance-after", "30m")}`,
  "heartbeat.blocked": ({ task }: { task: string }) => `Task ${task} waits for your answer.`,
  "heartbeat.other-branch": () => "Another branch is checked out.",
  "heartbeat.in-use": ({ at }: { at: string }) => `Someone worked on it at ${at}.`,
  "heartbeat.resumed": ({ runId, pid }: Started) =>
    `Run ${runId} had lost its supervisor, and is resumed (process ${pid}).`,
  "heartbeat.advanced": ({ runId, pid }: Started) =>
    `Nobody was working on run ${runId}, so the supervisor has taken it up (process ${pid}).`,

  "list.none": () => 'There is no run yet. Start one with: longrun "<mission>"',
  "list.none-archived": () => "No run is archived.",
  "list.heading": () => "NAME\tSTATE\tPROGRESS\tNEXT STEP",

  "prompt.no-idea": () => 'The idea is empty. Give one: longrun prompt "a blog with comments"',
  "prompt.no-goal": () =>
    '--from-plan needs JSON with a goal and tasks, such as {"goal": "A blog", "tasks": [{"title": "Add the home page"}]}',
  "prompt.planning": () => "Planning, which may take a few minutes…",
  "prompt.interrupted": () => "Interrupted. Nothing was written.",
  "prompt.no-answer": ({ why }: { why: Words | string }, say) =>
    `The planner gave no answer (${say.text(why)}). Put that right, or name another with --planner SPEC.`,
  "prompt.unusable": ({ why }: { why: Words }, say) =>
    `The planner gave no usable mission: ${say.text(why)} Say more about the idea, or name another with --planner SPEC.`,
  "prompt.cannot-write": ({ cwd, why, text }: { cwd: string; why: string; text: string }) =>
    `The mission cannot be written to ${cwd} (${why}). Save it somewhere else:\n\n${text}`,
  "prompt.written": ({ file, noteFile }: { file: string; noteFile: string }) =>
    `Wrote ${file}\n  and ${noteFile}\nRead it, edit it, then run it:`,

  "note.noted": ({ id, kind, replaced, text }: { id: string; kind: string; replaced?: string; text: string }) =>
    `Noted ${id} (${kind}${replaced ? `, in place of ${replaced}` : ""}): ${text}`,
  "note.source": ({ url }: { url: string }) => `Noted the source ${url}`,
  "note.protects": ({ globs }: { globs: string }) => `It protects ${globs}`,
  "note.offer-forbid": (
    { id, text, why, packages }: { id: string; text: string; why?: string; packages: string[] },
    say,
  ) =>
    `This note refuses no work yet. To refuse work that depends on ${say.list(packages)}, type: ${say.command("note", "decision", text, ...(why ? ["--why", why] : []), "--forbid", packages.join(","), "--supersedes", id)}`,
  "note.too-long": ({ most }: { most: number }) =>
    `The note is longer than ${most} characters. Keep the bulk in a file, and name that in the note.`,
  "note.stray-flag": ({ flag, kind }: { flag: string; kind: string }) =>
    `--${flag} does not go with \`note ${kind}\`. Leave it out.`,
  "note.empty-flag": ({ flag }: { flag: string }) => `${flag} is empty. Give it a value.`,
  "note.contract-needs-why": ({ id }: { id: string }) =>
    `${id} is a contract, and changes only with a reason. Add: --why "…"`,
  "note.no-source": ({ given }: { given: string }) =>
    `${JSON.stringify(given)} is neither a web address nor a file. For example: longrun note source https://example.com --title "…"`,
  "note.outside": ({ glob, root }: { glob: string; root: string }) =>
    `--protect ${glob} is outside ${root}. Name files inside it.`,
  "note.superseded": ({ id, by }: { id: string; by: string }) =>
    `${id} is superseded already. Name its successor, ${by}.`,
  "note.unknown": ({ id, notes }: { id: string; notes: string[] }, say) =>
    `No note is called "${id}". ${notes.length > 0 ? `Name one of: ${say.list(notes, 10)}` : "The run has no notes."}`,

  "drift.none": () => "No drift.",
  "drift.refusal": ({ finding }: { finding: Words | string }, say) => `✗ ${say.text(finding)}`,
  "drift.warning": ({ finding }: { finding: Words | string }, say) => `Warning: ${say.text(finding)}`,
  "drift.new-chat": ({ inARow }: { inARow: number }) =>
    `That is ${inARow} drifts in a row. Open a new chat, and begin it with:`,
  "drift.same-diff": ({ task, why }: { task: string; why: Words | string }, say) =>
    `This same diff already failed on task ${task}: ${say.text(why)}`,
  "drift.rewritten": ({ task, files }: { task: string; files: string[] }, say) =>
    `Lines of the finished task ${task} were rewritten in ${say.list(files)}`,
  "drift.gone": ({ task, files }: { task: string; files: string[] }, say) =>
    `The changes of the finished task ${task} to ${say.list(files)} are gone`,
  "drift.ruled-out": ({ path, name, id, text }: { path: string; name: string; id: string; text: string }) =>
    `${path} now depends on ${name}, against decision ${id} ("${text}")`,

  ...install,
  "note.empty": ({ kind }: { kind: string }, say) =>
    `The note is empty. Give its text: ${say.command("note", kind, "THE TEXT")}`,
  "note.cannot-bind": (_: void, say) =>
    `Only a decision or a contract can bind. Use: ${say.command("note", "decision", "THE TEXT")}`,
} satisfies Lines;
