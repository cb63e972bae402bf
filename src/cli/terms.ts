import { whoPays } from "../agents/spec.js";
import { accountOf, namedJudge, nameOf } from "../core/limits.js";
import { runWideChecks } from "../core/queries.js";
import type { RunState } from "../core/state.js";
import { modelWanted } from "../engine/models.js";
import { plainLine } from "../views/plain.js";
import { terminalSpeaker } from "./command.js";

/** The first lines of a run: what checks it, who works on it, and who pays. */
export function termsLines(state: RunState, mission: string, say = terminalSpeaker()): string[] {
  const { agents, planner, assistant, escalate, effort, checks, temporal, remote, pr } = state.options;
  const commands = runWideChecks(state).map(({ name }) => plainLine(name, 200));
  const wanted = agents[0] === undefined ? undefined : modelWanted(state, mission, agents[0]);
  const named = { escalate, planner, judge: namedJudge(state.options), assistant };
  const others = (["escalate", "planner", "judge", "assistant"] as const).flatMap((role) =>
    named[role] ? { role, agent: named[role] } : [],
  );
  const details = [
    wanted && say("terms.model", { model: wanted.model, byMission: wanted.by === "mission" }),
    effort && say("terms.effort", { effort }),
    ...others.map(({ role, agent }) => say("terms.role", { role, agent: nameOf({ agent }) })),
  ].flatMap((detail) => detail || []);
  // A fleet's workers have logins of their own.
  const local = [...(temporal ? [] : agents), ...others.map(({ agent }) => agent)];
  const payers = [...new Set(local.map(accountOf))].flatMap((agent) => whoPays(agent, process.env) ?? []);
  return [
    commands.length > 0 ? say("terms.checks", { commands, isOwn: checks.length === 0 }) : say("terms.no-checks"),
    say("terms.agents", {
      workers: agents.map((agent) => plainLine(nameOf({ agent }))),
      details: details.map((detail) => plainLine(detail)),
    }),
    ...payers.map((payer) => say("terms.pays", { payer })),
    say("terms.sandbox", { state: say(state.options.sandbox ? "sandbox.on" : "sandbox.off") }),
    ...(temporal ? [say("terms.fleet", { temporal: plainLine(temporal), remote: plainLine(remote ?? "") })] : []),
    ...(pr ? [say("terms.pr", { url: state.pullRequest?.url && plainLine(state.pullRequest.url) })] : []),
  ];
}
