import type { Words } from "../schema.js";
import type { Lines } from "../speaker.js";
import { fleet } from "./fleet.js";

/** `flags` allow it, and keep what was allowed before. */
type Denied = { target: string; flags: string[] };

const DEADLINES = "--until 8h, --until 07:30 or --until 2030-01-31T07:30";

export const sandbox = {
  ...fleet,
  "sandbox.on": () => "on: agents and checks can write only to the job, and reach only allowed hosts",
  "sandbox.off": () => "off: agents and checks have your full permissions. To limit them, add --sandbox",
  "sandbox.ready": () => "it can run here. To use it, add --sandbox",
  "sandbox.cannot-start": ({ cause, fix }: { cause: Words; fix: Words }, say) =>
    `The sandbox cannot start, and nothing runs without it: ${say.text(cause)}. ${say.text(fix)}`,
  "sandbox.missing": ({ packages }: { packages: string[] }) => `this machine lacks ${packages.join(", ")}`,
  "sandbox.fix-install": ({ packages }: { packages: string[] }) =>
    `Install what is missing. On Debian or Ubuntu: sudo apt-get install ${packages.join(" ")}`,
  "sandbox.refused": ({ complaint }: { complaint: string }) => `the system refused it (${complaint})`,
  "sandbox.fix-namespaces": () =>
    "It needs user namespaces. On Ubuntu, allow them with: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0. In a container, the container's own settings must allow them.",
  "sandbox.fix-nested": () => "If LongRun is itself in a sandbox, start it from an ordinary terminal.",
  "sandbox.unsupported": ({ system }: { system: string }) => `there is none for ${system}`,
  "sandbox.fix-unsupported": () => "Use macOS, or Linux on x64 or arm64.",
  "sandbox.odd-path": ({ path }: { path: string }) => `it cannot protect a path with *, ?, [ or ] in it (${path})`,
  "sandbox.fix-rename": () => "Rename that folder.",
  "sandbox.denied-write": ({ target, flags }: Denied, say) =>
    `The sandbox refused a write to ${target}. To allow it: ${say.command("resume", ...flags)}`,
  "sandbox.denied-forbidden": ({ target }: Denied) =>
    `The sandbox refused a write to ${target}. No flag allows that, so make such a change yourself.`,
  "sandbox.denied-read": ({ target, flags }: Denied, say) =>
    `The sandbox hid ${target}. To allow reading it: ${say.command("resume", ...flags)}`,
  "sandbox.denied-host": ({ target, flags }: Denied, say) =>
    `The sandbox refused a connection to ${target}. To allow it: ${say.command("resume", ...flags)}`,
  "sandbox.denied-socket": ({ flags }: Denied, say) =>
    `The sandbox refused a Unix socket. To allow all of them, Docker's too: ${say.command("resume", ...flags)}`,
  "sandbox.denied-env": ({ target, flags }: Denied, say) =>
    `The sandbox withheld ${target}, which a failed command mentions. To pass it in: ${say.command("resume", ...flags)}`,

  "options.unknown": ({ names }: { names: string[] }) =>
    `The option ${names.join(", ")} is unknown. See: longrun run --help`,
  "options.bad-value": ({ flag, value, expected }: { flag: string; value: string; expected: Words }, say) =>
    `${flag} ${value}: ${say.text(expected)}.`,
  "options.bad-effort": ({ effort, levels }: { effort: string; levels: string[] }) =>
    `--effort ${effort} is not a known level. Give one of ${levels.join(", ")}, or pass your agent's own flag with --agent-arg.`,
  "options.no-agent": () =>
    'No agent is installed: copilot, codex and claude are not on PATH. Install one (npm install -g @github/copilot), or name your own with --agent "cmd:COMMAND".',
  "options.unmeasured": (about: { flag: string; role: string; agent: string; isOwnProvider: boolean }) =>
    `${about.flag} cannot be measured: the ${about.role}, ${about.agent}, does not report that figure${about.isOwnProvider ? " with a provider of your own" : ""}. Use another agent, or another budget: ${about.flag} none --max-sessions 40 --max-time 8h`,
  "options.single-session": () =>
    "--single-session is one session, so it cannot go with --jobs or --temporal. Leave one out.",
  "options.pr-in-worktree": () => "--pr commits in your checkout, so it cannot go with --worktree. Leave one out.",
  "options.needs-review": ({ flag }: { flag: string }) =>
    `${flag} belongs to a review. Use it with --pr or \`longrun pr\`.`,
  "options.needs-watch": ({ flag }: { flag: string }) =>
    `${flag} belongs to a watch. Add --mode watch-until-deadline, or bound the run with --max-time 2h.`,
  "options.no-deadline": () => `A watch needs a deadline, such as ${DEADLINES}.`,
  "options.bad-deadline": ({ until, isPast }: { until: string; isPast: boolean }) =>
    `--until ${JSON.stringify(until)} ${isPast ? "is in the past" : "is not a duration or a time"}. Give one such as ${DEADLINES}.`,
  "options.half-a-fleet": () =>
    "A fleet needs both a server and a git remote. Give --temporal HOST:PORT --remote GIT_URL.",
  "options.remote-password": () =>
    "--remote holds a password, which would be saved. Leave it to git's credential helper.",
  "options.needs-sandbox": ({ flag }: { flag: string }) =>
    `${flag} widens the sandbox, but the sandbox is off. Add --sandbox, or leave ${flag} out.`,
  "options.bad-host": ({ host }: { host: string }) =>
    `--allow-host ${host} is not a host. Write one such as example.com, "*.example.com" or localhost:5432.`,
  "options.bad-variable": () =>
    "--allow-env takes only the name of a variable, such as NPM_TOKEN. Set its value in your shell.",
  "options.nothing-to-write": ({ path }: { path: string }) =>
    `--allow-write ${path} does not exist. Create it first, or allow the folder above it.`,
  "options.argument-for-command": () =>
    "--agent-arg does not go with a cmd: or acp: agent. Write the argument into the agent's command.",
  "options.no-plan-to-approve": () =>
    "--approve-plan needs a plan, but with --no-plan or a watch the mission is one task. Leave one of them out.",
  "options.hidden-tests-missing": ({ folder }: { folder: string }) =>
    `--hidden-tests needs a folder, but ${folder} is not one. Give the folder that holds the tests.`,
  "options.hidden-tests-inside": ({ folder }: { folder: string }) =>
    `The hidden tests in ${folder} are not apart from the workspace, so the worker would see them. Move them to a folder of their own outside it.`,
} satisfies Lines;
