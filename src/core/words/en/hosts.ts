import type { Words } from "../schema.js";
import type { Lines } from "../speaker.js";

type Named = { wanted: string; runs: string[] };
type Started = { runId: string; pid: number };

export const hosts = {
  "flag.no-duration": ({ flag, given }: { flag: string; given: string }) =>
    `${flag} "${given}" is no duration. Give one such as 45s or 30m.`,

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

  "init.no-goal": () => 'The goal is empty. Give one: longrun init "Build a blog"',
  "init.two-task-lists": () => "--from and --tasks both give the tasks. Leave one out.",
  "init.file-in-the-way": ({ dir }: { dir: string }) =>
    `--dir ${dir} cannot be a folder: a file is in the way. Name another.`,

  "heartbeat.no-run": ({ root }: { root: string }) => `There is no run in ${root}.`,
  "heartbeat.left": ({ runId, state, why }: { runId: string; state: string; why?: Words }, say) =>
    `Run ${runId} is ${state}${why ? `, and is left alone: ${say.text(why)}` : "."}`,
  "heartbeat.waits": ({ runId, until }: { runId: string; until: string }) => `Run ${runId} is running, and waits until ${until}.`,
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
} satisfies Lines;
