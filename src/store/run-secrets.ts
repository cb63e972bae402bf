import { mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { LongRunError } from "../core/errors.js";
import { words } from "../core/words/index.js";
import { shortDigest } from "../system/digest.js";
import { readIfThere, replaceFile } from "../system/files.js";
import { keepHiding, redactor } from "../system/secrets.js";
import type { Workspace } from "./workspace.js";

/** Our own words and ids, which a secret that happens to be spelled alike must not alter. */
const OURS =
  /^(type|kind|state|class|code|role|outcome|origin|evidence|mode|profile|id|task|dependsOn|\w+Workstreams|tree|base|head|commit|runId)$/;

/** Text that is only read. Any other field may be a command, a path or a name that LongRun acts on. */
const PROSE =
  /^(goal|title|criteria|details|text|why|result|lesson|message|headings|optionalBecause|output|detail|summary|questions?|assumptions|handover|problem|suggestions|secondOpinion|issues|findings|warnings|purpose|body|waitingFor)$/;

/** `${DB_PASSWORD@3fa9}`. No shell takes it for a variable, and the digits tell one value from another. */
const PLACEHOLDER = /\$\{([^{}"]+)@[\da-f]{4}\}/g;

type Rewrite = (text: string) => string;

/**
 * Keeps secrets out of what a run stores. In prose a secret is replaced for good. In a command or a name it is replaced
 * on the disk alone, and its value is kept under `LONGRUN_HOME`, since the variable may be gone by the next `resume`.
 */
export class RunSecrets {
  /** Puts `${NAME}` in place of each secret. */
  redact: Rewrite;
  readonly #env: NodeJS.ProcessEnv;
  readonly #file: string;

  constructor({ env, home }: Workspace, runId: string) {
    this.#env = env;
    this.#file = join(home, "secrets", `${runId}.json`);
    this.redact = redactor(env);
  }

  /** As it is held in memory. */
  outOfProse<T>(value: T): T {
    return this.#holdsAny(JSON.stringify(value)) ? rewritten(value, this.redact, (text) => text) : value;
  }

  /** As it is stored. */
  hidden<T>(value: T, write: (value: T) => string): string {
    const text = write(value);
    if (!this.#holdsAny(text)) return text;
    const kept = this.#kept();
    const count = Object.keys(kept).length;
    const hide = redactor(this.#env, (name, secret) => {
      kept[placeholderOf(name, secret)] = secret;
      return placeholderOf(name, secret);
    });
    const safe = rewritten(value, this.redact, hide);
    if (Object.keys(kept).length > count) {
      mkdirSync(dirname(this.#file), { recursive: true, mode: 0o700 });
      replaceFile(this.#file, JSON.stringify(kept), { flush: true, mode: 0o600 });
    }
    return write(safe);
  }

  /** What was stored, with its commands and names as they were written. A value that is lost stays a placeholder. */
  revealed<T>(value: T, write: (value: T) => string = JSON.stringify): T {
    if (write(value).search(PLACEHOLDER) < 0) return value;
    const kept = this.#kept();
    const reveal = (placeholder: string, name: string): string => {
      const now = this.#env[name] ?? "";
      const secret = placeholderOf(name, now) === placeholder ? now : kept[placeholder];
      if (secret !== undefined) keepHiding(name, secret);
      return secret ?? placeholder;
    };
    const whole = rewritten(value, String, (text) => text.replace(PLACEHOLDER, reveal));
    this.redact = redactor(this.#env);
    return whole;
  }

  /** A check with a placeholder in it would be another check. */
  requireWhole(value: unknown): void {
    if (JSON.stringify(value).search(PLACEHOLDER) < 0) return;
    rewritten(value, String, (text) =>
      text.replace(PLACEHOLDER, (_, name: string) => {
        throw new LongRunError("missing-prerequisite", words("git.secret-lost", { name, file: this.#file }));
      }),
    );
  }

  forget(): void {
    rmSync(this.#file, { force: true });
  }

  #holdsAny(text: string): boolean {
    return this.redact(text) !== text;
  }

  #kept(): Record<string, string> {
    return JSON.parse(readIfThere(this.#file) ?? "{}");
  }
}

function placeholderOf(name: string, secret: string): string {
  return `\${${name}@${shortDigest(secret, 4)}}`;
}

/** A copy with each string rewritten as prose, or as something exact. Every option is exact, and every field of a message is prose. */
function rewritten<T>(value: T, prose: Rewrite, exact: Rewrite): T {
  const visit = (item: unknown, key: string, settled?: Rewrite): unknown => {
    const rewrite = settled ?? (key === "options" ? exact : key === "line" ? prose : undefined);
    if (typeof item === "string") return OURS.test(key) ? item : (rewrite ?? (PROSE.test(key) ? prose : exact))(item);
    if (Array.isArray(item)) return item.map((one) => visit(one, key, rewrite));
    if (typeof item !== "object" || item === null) return item;
    // The keys of `models` are the agents' commands.
    const nameOf = key === "models" ? exact : String;
    return Object.fromEntries(Object.entries(item).map(([name, one]) => [nameOf(name), visit(one, name, rewrite)]));
  };
  return visit(value, "") as T;
}
