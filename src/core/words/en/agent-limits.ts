import type { Role } from "../../session.js";
import type { Words } from "../schema.js";
import type { Lines } from "../speaker.js";

type Flag = { flag: string };
type Wait = { said: Words; until: string; limit: string };

const roleName = (role: Role): string => role.replace("-", " ");

/** Why a run waits or pauses for an agent or a budget. */
export const agentLimits = {
  "agents.none-for-role": ({ role, flag }: Flag & { role: Role }, say) =>
    `The run needs an agent as its ${roleName(role)}. Name one: ${say.command("resume", flag, "SPEC")}`,
  "agents.held": ({ role, said, advice }: { role: Role; said: Words; advice: Words }, say) =>
    `${role === "worker" ? "" : `The ${roleName(role)}, `}${say.text(said)} — ${say.text(advice)}`,
  "agents.fix-and-resume": ({ fix, flags }: { fix: Words; flags: string[] }, say) =>
    `${say.text(fix)} Then: ${say.command("resume", ...flags)}`,
  "agents.raise-budget": ({ flag }: Flag, say) => `Raise the budget: ${say.command("resume", flag, "MORE")}`,
  "agents.add-quota": ({ flag }: Flag, say) =>
    `Add quota and run \`${say.command("resume")}\`, or name another agent: ${say.command("resume", flag, "SPEC")}`,
  "agents.name-another-model": ({ flags }: { flags: string[] }, say) =>
    `Name another model: ${say.command("resume", ...flags)}`,
  "agents.repair-or-replace": ({ flag, inARow }: Flag & { inARow?: number }, say) =>
    `${inARow ? `${inARow} sessions in a row ended before any work was done.` : "The work is kept."} Fix the cause and run \`${say.command("resume")}\`, or name another agent: ${say.command("resume", flag, "SPEC")}`,
  "agents.wait-past-max-wait": ({ said, until, limit }: Wait, say) =>
    `${say.text(said)} — Waiting until ${until} is past --max-wait ${limit}. To try again: ${say.command("resume")}`,
  "agents.wait-past-max-time": ({ said, until, limit }: Wait, say) =>
    `${say.text(said)} — Waiting until ${until} is past --max-time ${limit}. To wait, raise it: ${say.command("resume", "--max-time", "MORE")}`,
  "agents.budget-reached": ({ spent, limit, flag }: Flag & { spent: string; limit: string }, say) =>
    `The budget is reached (${spent} of ${limit}). To go on, raise it: ${say.command("resume", flag, "MORE")}`,
  "agents.use-another-budget": ({ flag }: Flag) => `LongRun cannot keep ${flag} without that. Choose another budget.`,
  "agents.denied": ({ call }: { call: string }) => `The agent's own permissions refused ${call}`,
  "agents.lift-approval-policy": () =>
    "Remove permissions.disableBypassPermissionsMode from Copilot's settings, or ask your administrator to. You can also use another --agent.",
} satisfies Lines;
