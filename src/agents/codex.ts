import { execFileSync } from "node:child_process";
import { findProgram } from "../system/programs.js";
import type { Session } from "./adapter.js";
import { LINGER_MS, option, PATIENCE_MS, reasonOf, runCli, type StreamReader } from "./cli-stream.js";
import { classify } from "./failure.js";
import { type Fields, sumOf } from "./json-lines.js";

const HEADLESS = ["exec", "--json", "--skip-git-repo-check"];
const WORKER = ["--dangerously-bypass-approvals-and-sandbox"];
const READ_ONLY = ["--sandbox", "read-only", "-c", 'approval_policy="never"'];
/** As a setting and not with `--disable`, which a Codex that lacks the feature would refuse. */
const BOUNDED_RETRIES = ["-c", "features.unbounded_connection_retries=false"];
const NOT_WORTH_A_RETRY = new Set(["limit", "account-limit", "model-limit", "quota", "auth"]);

export async function run(session: Session): Promise<void> {
  const { prompt, model, images = [], env, effort } = session.request;
  const args = [
    ...HEADLESS,
    ...images.flatMap((image) => option("--image", image)),
    ...BOUNDED_RETRIES,
    // Its own sandbox cannot start inside LongRun's, which keeps a read-only role from writing anyway.
    ...(session.readOnly && !session.request.sandbox ? READ_ONLY : WORKER),
    ...option("--model", model),
    ...option("-c", effort && `model_reasoning_effort=${JSON.stringify(effort)}`),
  ];
  await runCli(session, { args, input: prompt, env: systemProxy(env) }, new CodexStream(session));
}

/** The proxy variables for what `scutil --proxy` prints. */
export function proxyVariables(settings: string): NodeJS.ProcessEnv {
  const setting = (name: string) => new RegExp(`^\\s*${name} : (\\S+)`, "m").exec(settings)?.[1];
  const proxies = ["HTTP", "HTTPS"]
    .filter((scheme) => setting(`${scheme}Enable`) === "1" && setting(`${scheme}Proxy`))
    .map((scheme) => [`${scheme}_PROXY`, `http://${setting(`${scheme}Proxy`)}:${setting(`${scheme}Port`) ?? 80}`]);
  return proxies.length > 0 ? { ...Object.fromEntries(proxies), NO_PROXY: "localhost,127.0.0.1,::1" } : {};
}

class CodexStream implements StreamReader {
  concluded = false;

  constructor(private readonly session: Session) {}

  read(event: Fields): void {
    const { session } = this;
    switch (event.text("type")) {
      case "item.started":
        return this.readStart(event.at("item"));
      case "item.completed":
        return this.readEnd(event.at("item"));
      case "error":
        return this.readError(event.text("message") ?? "");
      case "turn.failed":
        return session.fail(reasonOf("Codex", event.text("error.message")));
      case "turn.completed":
        this.concluded = true;
        session.outcome.error = undefined;
        session.outcome.spend.tokens = sumOf([event], "usage.input_tokens", "usage.output_tokens");
        session.settle(LINGER_MS);
    }
  }

  private readStart(item: Fields): void {
    const type = item.text("type");
    if (type !== "command_execution" && type !== "mcp_tool_call") return;
    this.session.report({ type: "tool", name: item.text("tool") ?? "shell", detail: item.text("command") ?? "" });
  }

  private readEnd(item: Fields): void {
    const { session } = this;
    const [type, status, text] = [item.text("type"), item.text("status"), item.text("text")];
    if (type !== "error") session.outcome.error = undefined;
    if (type === "agent_message" && text) {
      session.outcome.reply = text;
      session.report({ type: "text", text });
    } else if (status === "failed" || status === "declined") {
      const name = item.text("tool") ?? (type === "file_change" ? "edit" : "shell");
      const detail = item.text("error.message") || item.text("aggregated_output") || item.text("command") || "";
      session.report({ type: "tool-error", name, detail, denied: status === "declined" });
    } else if (type === "file_change") {
      const paths = item.list("changes").map((change) => change.text("path"));
      session.report({ type: "tool", name: "edit", detail: paths.join(", ") });
    }
  }

  /** Codex sleeps through a Retry-After of any length, and does not say how long it is. */
  private readError(message: string): void {
    const { session } = this;
    const retried = /^Reconnecting[^(]*\((.*)\)$/s.exec(message)?.[1];
    const error = { message: retried ?? message };
    session.report({ type: "error", message });
    session.outcome.error = error;
    if (!retried) return;
    const now = session.request.now();
    const failure = classify(error, now);
    const liftsSoon = failure.resetAt !== undefined && Date.parse(failure.resetAt) - now <= PATIENCE_MS;
    if (NOT_WORTH_A_RETRY.has(failure.class) && !liftsSoon) session.fail(error);
  }
}

/** Codex reads only the proxy variables, which macOS does not set for its system proxy. */
function systemProxy(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const named = Object.keys(env).some((name) => /^(https?|all)_proxy$/i.test(name) && env[name]);
  if (process.platform !== "darwin" || named) return {};
  try {
    const scutil = findProgram("scutil", env) ?? "/usr/sbin/scutil";
    const proxy = proxyVariables(execFileSync(scutil, ["--proxy"], { encoding: "utf8", timeout: 2000 }));
    return { ...proxy, NO_PROXY: env.NO_PROXY ?? env.no_proxy ?? proxy.NO_PROXY };
  } catch {
    return {};
  }
}
