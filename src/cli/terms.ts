import { nameOf } from "../core/limits.js";
import { runWideChecks } from "../core/queries.js";
import type { RunState } from "../core/state.js";
import { modelWanted } from "../engine/models.js";
import { plainLine } from "../views/plain.js";

/** The first lines of a run: what checks it, and who works on it. */
export function termsLines(state: RunState, mission: string): string[] {
  const { agents, planner, judge, assistant, checks, temporal, remote } = state.options;
  const commands = runWideChecks(state).map(({ name }) => plainLine(name, 200));
  const origin =
    checks.length > 0 ? "" : ` (the repository's ${commands.length > 1 ? "own commands" : "test command"})`;
  const wanted = agents[0] === undefined ? undefined : modelWanted(state, mission, agents[0]);
  const model = wanted && `model ${wanted.model}${wanted.by === "mission" ? ", as the mission asks" : ""}`;
  const others = Object.entries({ planner, judge, assistant }).flatMap(([role, agent]) =>
    agent ? `${role} ${nameOf({ agent })}` : [],
  );
  const workers = agents.map((agent) => nameOf({ agent })).join(", then ") || "none is installed";
  return [
    `Checks:    ${commands.length > 0 ? commands.join("; ") + origin : "no test command was found; name one with --check"}`,
    `Agent:     ${plainLine([workers, model, ...others].filter(Boolean).join("; "))}`,
    ...(temporal ? [`Fleet:     ${plainLine(`${temporal}, through ${remote}`)}`] : []),
    ...(state.options.pr
      ? [`PR:        ${plainLine(state.pullRequest?.url ?? "to be opened, from a new branch")}`]
      : []),
  ];
}
