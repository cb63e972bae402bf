import * as z from "zod";
import { askFreely, reviewWork, scoreWork, summarizeText } from "../commands/run/consult.js";
import { planByHand, proposeTasks } from "../commands/run/plan-by-hand.js";
import { addNote } from "../commands/tasks/note.js";
import { planLines } from "./run-tools.js";
import { byArguments, filled, type Tool, text, tool } from "./tool.js";

const ADVICE = "This is advice: only task_done and finalize accept work.";

export const ROLE_TOOLS: Record<string, Tool> = {
  plan: tool({
    description:
      "Have the planner (by default Codex) make the tasks of a run that has no plan. With goal: only propose tasks for that.",
    input: { goal: text, context: text },
    slow: byArguments,
    async call({ workspace, run }, { goal, context }) {
      if (goal?.trim()) {
        const tasks = await proposeTasks(workspace, run, [goal, context].filter(Boolean).join("\n\n"));
        return [JSON.stringify({ tasks })];
      }
      if (context?.trim()) await addNote(workspace, run, { kind: "decision", text: context });
      return planLines(await planByHand(workspace, run));
    },
  }),

  score: scoring("judge", "The judge's score from 0 to 10, with suggestions. Advice only."),

  review: tool({
    description: "The judge's review of the whole run so far, or of a given plan and results. Advice only.",
    input: { plan: text, results: text },
    slow: byArguments,
    async call(target, given) {
      const { approved, issues } = await reviewWork({ ...target, role: "final-judge" }, given);
      return [approved ? "Approved." : "Not approved.", ...issues.map((issue) => `- ${issue}`), ADVICE];
    },
  }),

  summarize: tool({
    description: "Have the assistant shorten a long text.",
    input: { text: filled, max_chars: z.number().min(20).default(2_000) },
    slow: byArguments,
    call: async (target, given) => [
      await summarizeText({ ...target, role: "assistant" }, given.text, Math.floor(given.max_chars)),
    ],
  }),

  second_opinion: scoring("assistant", "As score, but from the assistant."),

  ask: tool({
    description: "Put any question to a read-only role, with an image if need be.",
    input: {
      prompt: filled,
      role: z.enum(["assistant", "planner", "judge"]).default("assistant"),
      image: text.describe("Its path"),
      model: text,
    },
    slow: byArguments,
    call: async (target, { role, ...question }) => [await askFreely({ ...target, role }, question)],
  }),
};

function scoring(role: "judge" | "assistant", description: string): Tool {
  return tool({
    description,
    input: { task: filled.describe("A task's id, or any task in words"), criteria: text, result: text },
    slow: byArguments,
    async call(target, given) {
      const { score, suggestions, passScore } = await scoreWork({ ...target, role }, given);
      return [`Score ${score}/10; ${passScore} passes.`, ...suggestions.map((one) => `- ${one}`), ADVICE];
    },
  });
}
