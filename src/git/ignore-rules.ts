import { mkdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { readIfThere, replaceFile } from "../system/files.js";
import { foldersAbove } from "./bulk.js";
import type { Git } from "./git.js";

const NEVER_SAVED = ["node_modules", ".venv", ".env/", ".longrun", ".longrun-*.tmp", "__pycache__", ".pytest_cache"];

/** A file such as `.env.example` holds no secret, and is work like any other. */
export const ENV_SAMPLES = ["example", "sample", "template", "tmpl", "dist", "defaults", "schema"];
const REAL_ENV = new RegExp(`^(?!.*[._-](${ENV_SAMPLES.join("|")})$)\\.env(rc)?([._-]|$)`);

export function isRealEnv(path: string): boolean {
  return REAL_ENV.test(basename(path));
}

interface AtStart {
  /** The text of each `.gitignore`, by its path. */
  rules: Record<string, string>;
  /** What was there and ignored. No later `!` rule and no `git add` brings it in. */
  paths: string[];
}

/** What git is to ignore for us: what the user ignores now, and what they ignored when the run began. */
export class IgnoreRules {
  readonly #record: string;
  #atStart: AtStart | undefined;
  #paths = new Set<string>();
  #global: Promise<string> | undefined;
  #file: Promise<string> | undefined;

  constructor(
    readonly git: Git,
    readonly env: NodeJS.ProcessEnv,
    readonly folder: string,
  ) {
    this.#record = join(folder, "ignored-at-start.json");
  }

  get knowsStart(): boolean {
    if (!this.#atStart) {
      this.#atStart = JSON.parse(readIfThere(this.#record) ?? "null") ?? undefined;
      if (this.#atStart) [this.#paths, this.#file] = [new Set(this.#atStart.paths), undefined];
    }
    return this.#atStart !== undefined;
  }

  recordStart(dir: string, ruleFiles: string[], paths: string[]): void {
    const rules = Object.fromEntries(ruleFiles.map((path) => [path, readIfThere(join(dir, path)) ?? ""]));
    const atStart: AtStart = { rules, paths: paths.map((path) => path.replace(/\/$/, "")) };
    replaceFile(this.#record, JSON.stringify(atStart), { flush: true });
  }

  wasIgnored(path: string): boolean {
    return this.knowsStart && [path.replace(/\/$/, ""), ...foldersAbove(path)].some((one) => this.#paths.has(one));
  }

  /** The rules of the start that a `.gitignore` in this folder no longer has. */
  goneFrom(dir: string): { file: string; rules: string[] }[] {
    return Object.entries(this.#atStart?.rules ?? {}).flatMap(([file, text]) => {
      const now = new Set(rulesIn(readIfThere(join(dir, file)) ?? ""));
      const rules = rulesIn(text).filter((rule) => !now.has(rule) && !rule.startsWith("!"));
      return rules.length > 0 ? { file, rules } : [];
    });
  }

  /** Options for git. The rules of the start rank below today's, so a new `!` rule can let a new file in. */
  async options(): Promise<string[]> {
    const atStart = this.knowsStart ? this.#atStart!.rules : {};
    return ["-c", `core.excludesFile=${await (this.#file ??= this.#write(atStart))}`];
  }

  async #write(atStart: AtStart["rules"]): Promise<string> {
    const files = Object.keys(atStart).sort((one, other) => one.length - other.length);
    const earlier = files.flatMap((file) => rulesIn(atStart[file]!).map((rule) => seenFromRoot(rule, dirname(file))));
    const lines = [await (this.#global ??= this.#readGlobal()), ...earlier, ...NEVER_SAVED, ""];
    mkdirSync(this.folder, { recursive: true });
    replaceFile(join(this.folder, "excludes"), lines.join("\n"));
    return join(this.folder, "excludes");
  }

  async #readGlobal(): Promise<string> {
    const { stdout } = await this.git.try(["config", "--path", "core.excludesFile"]);
    const usual = join(this.env.XDG_CONFIG_HOME || join(this.env.HOME ?? "", ".config"), "git", "ignore");
    return readIfThere(stdout.toString().trim() || usual) ?? "";
  }
}

function rulesIn(text: string): string[] {
  const lines = text.replace(/^\uFEFF/, "").split(/\r?\n/);
  return lines.map((line) => line.replace(/(?<!\\) +$/, "")).filter((line) => /^[^#]/.test(line));
}

/** A rule with a slash before its end is tied to its folder. Any other holds at every depth below it. */
function seenFromRoot(rule: string, folder: string): string {
  if (folder === ".") return rule;
  const [, negation, pattern] = /^(!?)(.*)$/s.exec(rule)!;
  const below = /\/./.test(pattern!) ? pattern!.replace(/^\//, "") : `**/${pattern}`;
  return `${negation}/${folder.replace(/[\\*?[]/g, "\\$&")}/${below}`;
}
