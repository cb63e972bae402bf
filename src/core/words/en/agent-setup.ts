import type { Words } from "../schema.js";
import type { Lines } from "../speaker.js";

type Spec = { spec: string };
type Kind = { kind: string };
type Variable = { variable: string };

const SPECS =
  'Write copilot, codex or claude (each with an optional :MODEL), dsh, openai:MODEL, "acp:copilot --acp" or "cmd:./my-agent.sh".';

/** Naming, installing and paying for an agent, and the first lines of a run. */
export const agentSetup = {
  "agents.unknown": ({ spec }: Spec) => `The agent ${JSON.stringify(spec)} is not one that LongRun knows. ${SPECS}`,
  "agents.needs-command": ({ spec, kind }: Spec & Kind) =>
    `The agent ${JSON.stringify(spec)} needs a command after "${kind}:". ${SPECS}`,
  "agents.takes-nothing": ({ spec }: Spec) =>
    `The agent ${JSON.stringify(spec)} takes nothing after its name. ${SPECS}`,
  "agents.needs-model": ({ spec }: Spec) => `${spec} needs a model. Write openai:MODEL.`,
  "agents.needs-key": ({ spec, keyVariable }: Spec & { keyVariable: string }) =>
    `${spec} needs a key. Set ${keyVariable}, or name another variable as openai.keyVariable in longrun.config.json.`,
  "agents.cannot-edit": ({ spec }: Spec) =>
    `${spec} cannot edit files, so it cannot be the worker. Use it as --planner, --judge or --assistant, and give --agent copilot, codex or claude.`,
  "agents.not-installed": ({ kind, fix }: Kind & { fix: Words }, say) =>
    `The agent ${kind} is not installed. ${say.text(fix)}`,
  "agents.install": ({ command, node, variable }: Variable & { command: string; node?: string }) =>
    `Install it with \`${command}\`${node ? ` (it needs Node ${node} or newer)` : ""}, or set ${variable} to its path.`,
  "agents.not-a-program": ({ variable, value }: Variable & { value: string }) =>
    `${variable} is ${JSON.stringify(value)}, which is not a program: correct or unset it.`,
  "agents.check-command": () => "Check that the agent's command exists and can be run.",
  "agents.sign-in": ({ command }: { command: string }) => `Sign in with \`${command}\`.`,
  "agents.sign-in-own": () => "Sign in with the agent's own login command.",
  "agents.set-key": ({ variable }: Variable) => `Set ${variable} to a valid key.`,
  "agents.check-key": () => "Check the service's key.",
  "agents.model-not-chosen": ({ wish, agent }: { wish: string; agent: string }) =>
    `${wish} was asked for, but LongRun cannot choose it for ${agent}, and goes on without it`,
  "agents.windows": () =>
    "LongRun does not run on Windows itself. Install WSL with `wsl --install`, then install Node and LongRun inside it: https://learn.microsoft.com/windows/wsl/install",

  "agents.pays-login": ({ kind }: Kind) => `${kind}: the account that it is signed in to or set up with`,
  "agents.pays-token": ({ kind, variable }: Kind & Variable) => `${kind}: the subscription of the token in ${variable}`,
  "agents.pays-key": ({ kind, variable }: Kind & Variable) =>
    `${kind}: the API account of ${variable}, not a subscription (unset ${variable} to use one)`,

  "terms.checks": ({ commands, isOwn }: { commands: string[]; isOwn: boolean }) =>
    `Checks:    ${commands.join("; ")}${isOwn ? ` (the repository's ${commands.length > 1 ? "own commands" : "test command"})` : ""}`,
  "terms.no-checks": () => "Checks:    no test command was found; name one with --check",
  "terms.agents": ({ workers, details }: { workers: string[]; details: string[] }) =>
    `Agent:     ${[workers.join(", then ") || "none is installed", ...details].join("; ")}`,
  "terms.model": ({ model, byMission }: { model: string; byMission: boolean }) =>
    `model ${model}${byMission ? ", as the mission asks" : ""}`,
  "terms.effort": ({ effort }: { effort: string }) => `effort ${effort}`,
  "terms.role": ({ role, agent }: { role: "planner" | "judge" | "assistant" | "escalate"; agent: string }) =>
    role === "escalate" ? `${agent} for a task that fails` : `${role} ${agent}`,
  "terms.pays": ({ payer }: { payer: Words }, say) => `Paid by:   ${say.text(payer)}`,
  "terms.sandbox": ({ state }: { state: string }) => `Sandbox:   ${state}`,
  "terms.fleet": ({ temporal, remote }: { temporal: string; remote?: string }) =>
    `Fleet:     ${temporal}, through ${remote}`,
  "terms.pr": ({ url }: { url?: string }) => `PR:        ${url ?? "to be opened, from a new branch"}`,
} satisfies Lines;
