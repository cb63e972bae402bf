import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, delimiter, isAbsolute, join } from "node:path";
import { fileURLToPath } from "node:url";
import { LongRunError } from "../../core/errors.js";
import { oneLine } from "../../core/text.js";
import { type Words, words } from "../../core/words/index.js";
import { isInside } from "../files.js";
import type { ProcessRequest, ProcessResult, RunProcess } from "../process-request.js";
import { findProgram } from "../programs.js";
import { CHANNEL, openChannel } from "./channel.js";
import { isNamedLikeSecret } from "./credentials.js";
import { Denials } from "./denials.js";
import { claimFolder } from "./folder.js";
import type { Launch, News } from "./launcher.js";
import { networkFor } from "./network.js";
import type { Sandbox } from "./sandbox.js";
import { startScript } from "./start-script.js";

const PACKAGES = { bwrap: "bubblewrap", socat: "socat", rg: "ripgrep" };
/** The library lets every sandbox write here, which would give them a folder in common. */
const SHARED_TEMP = "/tmp/claude";

/** The program was never started. */
export class SandboxError extends LongRunError {
  constructor(readonly problem: { cause: Words; fix: Words }) {
    super("missing-prerequisite", words("sandbox.cannot-start", problem));
  }
}

/** `runProcess` in a sandbox. If the sandbox does not start this throws, so that it never looks like a failed check. */
export async function runInSandbox(given: ProcessRequest, sandbox: Sandbox, run: RunProcess): Promise<ProcessResult> {
  const request = { ...given, sandbox: undefined };
  const path = trustedPath(request.env, sandbox);
  const programs = findPrograms(path);
  requirePlainPaths(sandbox);
  const { folder, release } = claimFolder(request.cwd, sandbox);
  const channel = sandbox.hasChannel ? await openChannel(request, run) : undefined;
  try {
    const [temp, started, script] = [join(folder, "tmp"), join(folder, "started"), join(folder, "start.sh")];
    const { network, ports } = networkFor([...sandbox.hosts, ...(channel ? [channel.host] : [])]);
    const withheld = Object.keys(request.env).filter(
      (name) => isNamedLikeSecret(name) && !sandbox.keepEnv.includes(name),
    );
    const env = { ...request.env, ...sandbox.setEnv, [CHANNEL]: channel?.address };
    for (const name of withheld) delete (env as NodeJS.ProcessEnv)[name];
    const write = [...sandbox.write, temp, started];
    const shared = existsSync(SHARED_TEMP) && !write.some((each) => isInside(SHARED_TEMP, each)) ? [SHARED_TEMP] : [];
    const launch: Launch = {
      config: {
        network,
        filesystem: {
          allowWrite: write,
          denyWrite: [...sandbox.neverWrite, ...shared],
          denyRead: sandbox.hide,
          allowRead: sandbox.read,
        },
        allowPty: true,
        bwrapPath: programs.bwrap,
        socatPath: programs.socat,
        seccomp: { applyPath: shipped(`sandbox/apply-seccomp-${process.arch}`) },
        javaAgentJarPath: shipped("sandbox/srt-proxy-agent.jar"),
      },
      command: `exec /bin/sh '${script.replaceAll("'", "'\\''")}'`,
      env,
      mark: `LONGRUN_SANDBOX=${basename(folder)}`,
    };
    mkdirSync(temp);
    writeFileSync(started, "");
    writeFileSync(script, startScript({ ...request, temp, started, ports, socat: programs.socat, mark: launch.mark }));

    const denials = new Denials({ ...sandbox, write }, withheld, request.env.HOME);
    let complaint = "";
    const result = await run({
      ...request,
      command: process.execPath,
      args: [shipped("sandbox.js")],
      // In a writable folder the library would leave empty files of its own, which checks and checkpoints would see.
      cwd: folder,
      env: { ...networkSettings(request.env), PATH: path, HOME: folder, TMPDIR: folder },
      talk(launcher, marks) {
        launcher.send({ ...launch, env: { ...env, ...marks } }, () => {});
        launcher.on("message", (news: News) => {
          if ("problem" in news) complaint = news.problem;
          else denials.readViolation(news.violation);
        });
      },
      onStdout(chunk) {
        denials.readOutput(chunk);
        request.onStdout?.(chunk);
      },
      onStderr(chunk) {
        complaint ||= chunk.toString();
        denials.readOutput(chunk);
        request.onStderr?.(chunk);
      },
    });
    if (result.ending === "exited" && readFileSync(started, "utf8") === "") {
      const cause = words("sandbox.refused", { complaint: oneLine(complaint, 400) });
      throw new SandboxError({
        cause,
        fix: words(process.platform === "linux" ? "sandbox.fix-namespaces" : "sandbox.fix-nested"),
      });
    }
    const refused = denials.list(result.exitCode !== 0);
    if (refused.length > 0) await sandbox.onDenials?.(refused);
    return result;
  } finally {
    await channel?.close();
    release();
  }
}

function shipped(name: string): string {
  return fileURLToPath(new URL(name, import.meta.url));
}

/** `npx` and virtual environments put folders of the workspace on the PATH, where a worker could leave its own `bwrap`. */
function trustedPath({ PATH = "" }: NodeJS.ProcessEnv, { write }: Sandbox): string {
  const isTrusted = (folder: string) => isAbsolute(folder) && !write.some((each) => isInside(each, folder));
  return PATH.split(delimiter).filter(isTrusted).join(delimiter);
}

function findPrograms(PATH: string): { bwrap?: string; socat?: string } {
  if (process.platform === "darwin") return {};
  if (process.platform !== "linux" || !existsSync(shipped(`sandbox/apply-seccomp-${process.arch}`))) {
    const cause = words("sandbox.unsupported", { system: `${process.platform} ${process.arch}` });
    throw new SandboxError({ cause, fix: words("sandbox.fix-unsupported") });
  }
  const found = Object.fromEntries(Object.keys(PACKAGES).map((name) => [name, findProgram(name, { PATH })]));
  const packages = Object.entries(PACKAGES).flatMap(([name, pack]) => (found[name] ? [] : pack));
  if (packages.length === 0) return found;
  throw new SandboxError({
    cause: words("sandbox.missing", { packages }),
    fix: words("sandbox.fix-install", { packages }),
  });
}

/** The library takes such a path for a pattern, and would drop its rule without a word. */
function requirePlainPaths({ write, neverWrite, hide }: Sandbox): void {
  const path = [...(process.platform === "linux" ? write : []), ...neverWrite, ...hide].find((each) =>
    /[*?[\]]/.test(each),
  );
  if (path) throw new SandboxError({ cause: words("sandbox.odd-path", { path }), fix: words("sandbox.fix-rename") });
}

/** The user's own proxy, which allowed connections still go through, and the options of their Java. */
function networkSettings(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(
    Object.entries(env).filter(([name]) => /^((https?|no)_proxy|JAVA_TOOL_OPTIONS)$/i.test(name)),
  );
}
