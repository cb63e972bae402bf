import type { RunState } from "../../core/state.js";
import type { Task } from "../../core/task.js";
import { blocks, inline, list, section } from "../markdown.js";
import type { Say } from "../words.js";
import { account, caveats, outcome } from "./completion.js";
import { nested, sourceBlocks, taskBox, titleOf } from "./parts.js";

// A research or office run ends in documents, and these four go with them, for a reader who does not know LongRun.

export function overview(state: RunState, say: Say): string {
  return blocks(
    titleOf("overview", state, say),
    section(say("goal"), inline(state.goal)),
    section(say("whereWeAre"), outcome(state, say)),
    section(say("deliverables"), list(state.deliverables.map(inline))),
    section(say("workingNotes"), list(state.artifacts.map(inline))),
  );
}

export function workPlan(state: RunState, say: Say): string {
  const step = (task: Task): string => {
    const order = task.dependsOn.length > 0 ? [say("after", task.dependsOn.join(", "))] : [];
    return nested(taskBox(task, say), [...task.criteria, ...order].map(inline));
  };
  return blocks(titleOf("workPlan", state, say), list(state.tasks.map(step)) || say("noneYet"));
}

export function sourceAppendix(state: RunState, say: Say): string {
  return blocks(titleOf("sourceAppendix", state, say), blocks(...sourceBlocks(state, say)) || say("noneYet"));
}

export function finalSummary(state: RunState, say: Say): string {
  return blocks(
    titleOf("finalSummary", state, say),
    say("labelled", say("state"), outcome(state, say)),
    ...caveats(state, say),
    section(say("goal"), inline(state.goal)),
    section(say("deliverables"), list(state.deliverables.map(inline))),
    ...account(state, say),
    section(say("sources"), ...sourceBlocks(state, say)),
  );
}
