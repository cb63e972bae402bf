import { spawnSync } from "node:child_process";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline/promises";
import { planText, replacePlan } from "../commands/tasks/edit-plan.js";
import { LongRunError } from "../core/errors.js";
import type { PlanChange } from "../core/state.js";
import { words } from "../core/words/index.js";
import { openRun, refuseAgents } from "../engine/open.js";
import type { Run } from "../store/run.js";
import { readText } from "../system/text.js";
import { planChangeLines } from "../views/plan-change.js";
import { planLines } from "../views/task-list.js";
import { here, say as print, terminalSpeaker, warn } from "./command.js";

/** Opens the open tasks in the user's editor. An edit that cannot be used is kept, and is what opens next time. */
export async function editPlan(wanted: string | undefined): Promise<PlanChange | undefined> {
  const workspace = here();
  refuseAgents(workspace, "change its tasks");
  const run = await openRun(workspace, wanted);
  const file = join(run.folder.dir, "plan-edit.yaml");
  const isKept = existsSync(file);
  const shown = run.secrets.hidden(run.state, planText);
  if (!isKept) writeFileSync(file, shown);
  const editor = process.env.VISUAL || process.env.EDITOR || "vi";
  // Under `--json` nothing else may reach standard output.
  const stdout = process.stdout.isTTY ? "inherit" : process.stderr;
  const { status } = spawnSync("/bin/sh", ["-c", `${editor} "$1"`, "sh", file], {
    stdio: ["inherit", stdout, "inherit"],
  });
  try {
    if (status !== 0) throw new LongRunError("bad-input", words("plan.editor-failed", { editor }));
    const change = await replacePlan(workspace, run.folder.id, readText(file));
    rmSync(file);
    return change;
  } catch (error) {
    if (!(error instanceof LongRunError)) throw error;
    if (!isKept && readText(file) === shown) {
      rmSync(file);
      throw error;
    }
    throw new LongRunError(error.code, words("plan.edit-kept", { problem: error.words, file }));
  }
}

/** Shows the plan on a terminal and asks about it, until the user lets it go, wants a new one, or stops. */
export async function askAboutPlan(run: Run): Promise<"go" | "replan" | "stop"> {
  const say = terminalSpeaker();
  for (;;) {
    print("", ...planLines(await run.refresh(), say), "");
    const choice = (await answerTo(say("plan.ask")))?.toLowerCase()[0];
    if (choice === "g" || choice === "y") return "go";
    if (choice === "s" || choice === "n") return "stop";
    if (choice === "r") {
      const text = await answerTo(say("plan.ask-what"));
      if (text) await run.record({ type: "run.steered", text, now: false });
      return "replan";
    }
    if (choice !== "e") continue;
    try {
      const change = await editPlan(run.folder.id);
      print(...(change ? planChangeLines(change, say) : [say("plan.unchanged")]));
    } catch (error) {
      if (!(error instanceof LongRunError)) throw error;
      warn(say.text(error.words));
    }
  }
}

/** Ctrl-C and Ctrl-D mean "stop". */
async function answerTo(question: string): Promise<string | undefined> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const closed = new Promise<string>((resolve) => terminal.once("close", () => resolve("stop")));
  try {
    return (await Promise.race([terminal.question(`${question} `).catch(() => "stop"), closed])).trim() || undefined;
  } finally {
    terminal.close();
  }
}
