import type { RunState } from "../../core/state.js";
import type { Say } from "../../core/words/index.js";
import { blocks, inline, list, section } from "../markdown.js";
import { caveats, doneAndNotDone, outcome } from "./completion.js";
import { sourceBlocks, taskWithTerms, titleOf } from "./parts.js";

// A research or office run ends in documents, and these four go with them, for a reader who does not know LongRun.

export function overview(state: RunState, say: Say): string {
  return blocks(
    titleOf("overview", state, say),
    section(say("label.goal"), inline(state.goal)),
    section(say("label.whereWeAre"), outcome(state, say)),
    section(say("label.deliverables"), list(state.deliverables.map(inline))),
    section(say("label.workingNotes"), list(state.artifacts.map(inline))),
  );
}

export function workPlan(state: RunState, say: Say): string {
  const steps = state.tasks.map((task) => taskWithTerms(task, say));
  return blocks(titleOf("workPlan", state, say), list(steps) || say("doc.none-yet"));
}

export function sourceAppendix(state: RunState, say: Say): string {
  return blocks(titleOf("sourceAppendix", state, say), blocks(...sourceBlocks(state, say)) || say("doc.none-yet"));
}

export function finalSummary(state: RunState, say: Say): string {
  return blocks(
    titleOf("finalSummary", state, say),
    say("text.labelled", [say("label.state"), outcome(state, say)]),
    ...caveats(state, say),
    section(say("label.goal"), inline(state.goal)),
    section(say("label.deliverables"), list(state.deliverables.map(inline))),
    ...doneAndNotDone(state, say),
    section(say("label.sources"), ...sourceBlocks(state, say)),
  );
}
