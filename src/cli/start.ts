import { requestPlan } from "../commands/run/resume.js";
import { existsSync, statSync } from "node:fs";
import type { Command } from "commander";
import { distance } from "fastest-levenshtein";
import { LongRunError } from "../core/errors.js";
import { exitCodeOf } from "../core/queries.js";
import type { Settings } from "../core/settings.js";
import { words } from "../core/words/index.js";
import { openRun } from "../engine/open.js";
import { prefersForeground } from "../commands/run/options.js";
import { draftRun, previewOf, requireMissionSize } from "../commands/run/start.js";
import { readStatus } from "../commands/inspect/status.js";
import type { Run } from "../store/run.js";
import type { Workspace } from "../store/workspace.js";
import { detach, type Launch, launchAgain, launchNew } from "../commands/run/launch.js";
import { readSource } from "../task-files/source.js";
import { plainLine } from "../views/plain.js";
import { statusLines } from "../views/status.js";
import { planToApprove, taskLines } from "../views/task-list.js";
import { here, type Reply, say as print, terminalReader, terminalSpeaker, untilInterrupted } from "./command.js";
import { termsLines } from "./terms.js";
import { settingsOf, type WhereFlags } from "./run-options.js";

export interface StartFlags extends WhereFlags {
  file?: string;
  name?: string;
  dryRun?: boolean;
}

export async function runCommand(typed: string[], flags: StartFlags, self: Command): Promise<Reply> {
  refuseMistypedCommand(typed, self.parent!);
  const draft = await draftRun({
    cwd: process.cwd(),
    env: process.env,
    mission: await missionFrom(typed, flags.file),
    name: flags.name,
    settings: settingsOf(self),
    purpose: flags.dryRun ? "dry-run" : "supervised",
  });
  const where = withConfig(flags, draft.workspace);
  if (!flags.dryRun) return seeOff(await launchNew(draft), where);
  const state = previewOf(draft);
  const say = terminalSpeaker();
  const tasks = state.tasks.length > 0 ? taskLines(state.tasks, say) : [say("reply.would-plan")];
  const { notTaken = [] } = draft;
  const left = notTaken.map((each) => `  ${plainLine(say.text(each), 400)}`);
  if (left.length > 0) tasks.push(say("task-file.not-taken-heading"), ...left);
  return {
    json: { ...state, supervisorAlive: false, dryRun: true, notTaken },
    lines: [say("reply.dry-run"), ...termsLines(state, draft.mission), ...tasks, ...state.remarks.map(say.text)],
  };
}

export async function resumeCommand(
  wanted: string | undefined,
  settings: Settings,
  flags: WhereFlags & { replan?: boolean },
): Promise<Reply> {
  const workspace = here();
  const run = await openRun(workspace, wanted);
  if (flags.replan) {
    const isLive = await requestPlan(run, process.cwd(), settings);
    if (isLive) return { json: await readStatus(run.folder), lines: [terminalSpeaker()("plan.requested")] };
  }
  // A complete run has nothing to go on with, unless more is asked of it or its work has come undone.
  const asksMore = ["check", "deliverable", "judge", "pr", "commit", "trust", "hiddenTests"].some(
    (flag) => flag in settings,
  );
  if (run.state.state === "complete" && !asksMore) {
    const { stillComplete } = await import("../commands/run/reconcile-by-hand.js");
    if (await stillComplete(workspace, run.folder.id)) return outcomeOf(run);
  }
  const where = withConfig(flags, workspace);
  return seeOff(await launchAgain(run, process.cwd(), settings), where);
}

function withConfig(flags: WhereFlags, workspace: Workspace): WhereFlags {
  return { ...flags, foreground: flags.foreground ?? (!flags.detach && prefersForeground(workspace)) };
}

/** Detaches the run or, in the foreground, supervises and shows it. */
export async function seeOff(launch: Launch, { foreground, json }: WhereFlags, isNew = true): Promise<Reply> {
  const { run, lock, from } = launch;
  const say = terminalSpeaker();
  const opening = [say("reply.run", { run: run.state.runId }), ...termsLines(run.state, run.mission)];
  if (!foreground) {
    const pid = await detach(launch);
    const advice = say("reply.detached");
    return { json: { ...run.state, supervisorAlive: true, pid, runDir: run.folder.dir }, lines: [...opening, advice] };
  }
  const stop = untilInterrupted();
  if (!json && isNew) print(...opening);
  const over = new AbortController();
  const show = async (): Promise<void> =>
    (await import("./live.js")).watchRun(run, { from, signal: over.signal, quiet: true });
  // A view that fails is no reason to end the run.
  const shown = json ? undefined : show().catch(() => {});
  const { supervise } = await import("../daemon/supervise.js");
  await supervise(run, lock, stop).finally(() => over.abort());
  await shown;
  const isAsked = run.state.reason?.code === "plan-approval" && !json && process.stdin.isTTY && process.stdout.isTTY;
  const choice = isAsked ? await (await import("./plan-editor.js")).askAboutPlan(run) : "stop";
  if (choice === "stop") return outcomeOf(run, isAsked);
  if (choice === "replan") await requestPlan(run, process.cwd(), {});
  return seeOff(await launchAgain(run, process.cwd()), { foreground }, false);
}

export async function missionFrom(typed: string[], file: string | undefined): Promise<string> {
  if (file === undefined) return typed.join(" ");
  if (typed.length > 0) throw new LongRunError("bad-input", words("usage.text-twice"));
  if (file !== "-") {
    if (existsSync(file)) requireMissionSize(statSync(file).size);
    return readSource(file).text;
  }
  let text = "";
  for await (const chunk of process.stdin.setEncoding("utf8")) requireMissionSize((text += chunk).length);
  return text;
}

async function outcomeOf(run: Run, isPlanShown = false): Promise<Reply> {
  const status = await readStatus(run.folder);
  return {
    json: status,
    lines: [
      ...(isPlanShown ? [] : planToApprove(status, terminalSpeaker())),
      ...statusLines(status, Date.now(), terminalReader()),
    ],
    exit: exitCodeOf(status),
  };
}

/** `longrun statsu` must not start a paid run. */
function refuseMistypedCommand(typed: string[], program: Command): void {
  const [word = ""] = typed;
  const isAlone = typed.length === 1 || (typed.length === 2 && /^(latest$|\d{8}-)/.test(typed[1]!));
  if (!isAlone || !/^[\w-]+$/.test(word) || program.args[0] === "run") return;
  const names = program.commands.map((one) => one.name()).concat("help");
  const [nearest] = names
    .filter((name) => distance(name, word.toLowerCase()) <= 2)
    .sort((a, b) => distance(a, word) - distance(b, word));
  if (!nearest) return;
  if (nearest === word) throw new LongRunError("bad-input", words("usage.command-first", { command: word }));
  throw new LongRunError("bad-input", words("usage.mistyped", { typed, nearest }));
}
