import { join } from "node:path";
import type { RunState } from "../core/state.js";
import { type Say, type Words, words } from "../core/words/index.js";
import type { Run } from "../store/run.js";
import { readIfThere } from "../system/files.js";
import { standing, taskWithTerms } from "./documents/parts.js";
import { blocks, inline, list } from "./markdown.js";

const START = "<!-- LONGRUN:STATUS:START -->";
export const BOARD_END = "<!-- LONGRUN:STATUS:END -->";

/** The name as a heading, in any of the ways that people write one. A sentence that mentions it is none. */
const HEADING = /^\W*LongRun Status Board\W*$|^\s*#.*LongRun Status Board/i;
const BARE_HEADING = /^[^\p{L}\p{N}]*LongRun Status Board[^\p{L}\p{N}]*$/iu;
const MARKER = /^\s*<!--\s*LONGRUN:STATUS:(START|END)\s*-->\s*$/;
const STATE = /^[\s*_>-]*(?:state|status|状态)\W*(running|paused|complete|blocked)\W*$/i;

/** The managed top of `plan.md`, up to `BOARD_END`. */
export function board(state: RunState, say: Say): string {
  const deliverables = state.deliverables.map(inline).join(say("text.comma"));
  const facts = [
    say("text.labelled", [say("label.goal"), inline(state.goal)]),
    say("text.labelled", [
      say("label.state"),
      say("doc.state-with-code", { state: say(`state.${state.state}`), code: state.state }),
    ]),
    ...standing(state, say),
    ...(deliverables ? [say("text.labelled", [say("label.deliverables"), deliverables])] : []),
  ];
  const tasks = list(state.tasks.map((task) => taskWithTerms(task, say)));
  return blocks(`${START}\n## LongRun Status Board`, list(facts), tasks && `### ${say("label.tasks")}`, tasks);
}

/** What is wrong with the board in `plan.md`. Rebuilding the views repairs all of it. */
export function boardDrift(run: Pick<Run, "state" | "folder">): Words[] {
  const lines = (readIfThere(join(run.folder.dir, "plan.md")) ?? "").split(/\r\n?|\n/);
  const count = (wanted: RegExp): number => lines.filter((line) => wanted.test(line)).length;
  const [headings, markers] = [count(HEADING), count(MARKER)];
  const end = lines.findIndex((line) => line.trim() === BOARD_END);
  const saysRunning = lines.slice(0, end).some((line) => STATE.exec(line)?.[1]?.toLowerCase() === "running");
  const { state } = run.state;
  return [
    (headings === 0 || markers < 2) && words("board.missing"),
    (headings > 1 || markers > 2) && words("board.twice"),
    saysRunning &&
      ["complete", "blocked"].includes(state) &&
      words("board.stale", { hasCompleted: state === "complete" }),
  ].filter((finding) => finding !== false);
}

export function opensBoard(line: string): boolean {
  return HEADING.test(line) || MARKER.test(line);
}

/** A line of a second board as ordinary text. Its frame goes, and a heading that says more keeps its words. */
export function unframed(line: string): string[] {
  if ([BARE_HEADING, MARKER, STATE].some((frame) => frame.test(line))) return [];
  return [HEADING.test(line) ? line.replace(/(LongRun) (Status) (Board)/gi, "$1-$2-$3") : line];
}
