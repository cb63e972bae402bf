import type { Words } from "../schema.js";
import type { Lines } from "../speaker.js";

const LOGIN = { true: "logged in", false: "not logged in", unknown: "login unknown" };

export const doctor = {
  "doctor.ready": () => "Ready.",
  "doctor.not-ready": ({ names }: { names: string[] }) => `Not ready. Fix these first: ${names.join(", ")}`,
  "doctor.name": ({ name }: { name: string }) => name,
  "doctor.fix-and-repeat": () => "Fix that, then run: longrun doctor",
  "doctor.not-found": () => "not found, or it does not run",
  "doctor.not-installed": () => "not installed",
  "doctor.too-old": ({ version }: { version: string }) => `${version} is too old`,
  "doctor.install-newer": ({ oldest, source }: { oldest: string; source: string }) =>
    `Install ${oldest} or later from ${source}.`,
  "doctor.install-git": () => "Install it from https://git-scm.com, and put it on the PATH.",
  "doctor.install-gh": () => "Install it from https://cli.github.com, or set GH_BIN.",
  "doctor.only-for-pull-requests": ({ detail }: { detail: string }) => `${detail}; only pull requests need it`,
  "doctor.no-configuration": () => "no longrun.config.json: the defaults",
  "doctor.correct-configuration": ({ files }: { files: string[] }) => `Correct or remove it in ${files.join(" or ")}.`,
  "doctor.agent": ({ version, loggedIn, path }: { version?: string; loggedIn: boolean | "unknown"; path?: string }) =>
    `${version ?? "no version"}, ${LOGIN[`${loggedIn}`]}${path ? ` (${path})` : ""}`,
  "doctor.agent-broken": ({ path, exitCode, fix }: { path: string; exitCode: number | null; fix: Words }, say) =>
    `\`${path} --version\` ${exitCode === null ? "did not answer" : `exited with code ${exitCode}`}. ${say.text(fix)}`,
  "doctor.agent-too-old": ({ oldest, command }: { oldest: string; command: string }) =>
    `This version is too old. LongRun needs ${oldest} or later: ${command}`,
  "doctor.yolo-cancelled": () => "a policy cancels --yolo, so a worker could not write files or run commands",
  "doctor.bypass-cancelled": () =>
    "a policy cancels --dangerously-skip-permissions, so a worker could not write files or run commands",
  "doctor.remove-setting": ({ setting, file }: { setting: string; file: string }) =>
    `Remove ${setting} from ${file}, or use another --agent.`,
  "doctor.claude-as-root": () => "as root, Claude Code refuses some commands, such as edits of .npmrc, .git or .claude",
  "doctor.not-as-root": () => "Run LongRun as an ordinary user.",
  "doctor.in-turn": ({ names: [first, ...rest] }: { names: string[] }) =>
    `${first}${rest.length > 0 ? `, then ${rest.join(", ")}` : ""}`,
  "doctor.model-left": ({ agent }: { agent: string }) => `left to ${agent}`,
  "doctor.would-not-start": () => "a run would not start",
  "doctor.no-notifier": () => "there is no way to send one",
  "doctor.install-notifier": ({ program }: { program: string }) =>
    `Install ${program}, or set "notify" to a command in longrun.config.json.`,
  "doctor.notifiers": ({ channels }: { channels: string[] }) => `by ${channels.join(" and ")} (try it: --notify-test)`,
  "doctor.test-notice": () => "Notifications work.",
  "doctor.test-sent": ({ channel }: { channel: string }) => `a test was sent by ${channel}`,
  "doctor.notifier-needs": () =>
    'A desktop notification needs a desktop session, and a "notify" command must exit 0 within 10s.',
  "doctor.use-local-disk": ({ place }: { place: string }) =>
    `LongRun cannot keep its state in ${place}. Move the workspace to a local disk that you can write to and that has room.`,
  "doctor.lock-lets-in": () => "a lock lets a second holder in",
  "doctor.lock-stays": () => "a lock stays after it is let go",
  "doctor.lock-works": () => "a second holder is kept out",
  "doctor.file-changed": () => "a file changed under its reader",
  "doctor.write-lost": () => "a write was lost",
  "doctor.write-works": () => "a file is replaced whole",
  "doctor.detach-failed": () => "a detached process did not start",
  "doctor.lock-not-inherited": () => "a detached process did not inherit the lock",
  "doctor.lock-outlived": () => "a lock outlived its holder",
  "doctor.detach-works": () => "a detached process holds the lock until it dies",
  "doctor.lock-not-taken": () => "a free lock could not be taken",
} satisfies Lines;
