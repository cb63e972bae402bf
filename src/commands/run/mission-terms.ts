import { Mode } from "../../core/options.js";
import type { Settings } from "../../core/settings.js";

const MODE = `(?<mode>${Mode.options.join("|")})`;
const CLAUSE_START = String.raw`(?:^|[.!?;,:(。！？；，：（]|^\s*[-*] )[ \t]*(?:(?:please|and|请)\s*)?`;
const CLAUSE_END = String.raw`[ \t]*(?:$|[.!?;,:)。！？；，：）]|(?:--)?until\b|for \d|(?:直?到|持续) ?\d)`;
const VERB = String.raw`(?:use|using|run (?:this |it )?(?:in|as|with)|in|使用|采用|用|以|按|改[成为])\s*(?:the )?`;

/** "Fix the checkpoint-and-stop bug" only mentions a mode. A request has a label, or is a clause of its own. */
const REQUESTS = [
  String.raw`--mode[ =]${MODE}`,
  String.raw`(?:\bmode|模式|结束语义)\s*(?:[:：=]|用|为|是)\s*${MODE}`,
  String.raw`${CLAUSE_START}(?:${VERB})?${MODE}\s?(?:(?:mode)?${CLAUSE_END}|模式(?:运行|执行|跑|${CLAUSE_END}))`,
].map((request) => new RegExp(request, "im"));

const MOMENT = String.raw`\d{4}-\d\d-\d\d(?:T[\d:]*\dZ?)?|\d{1,2}(?::\d\d)? ?[ap]m\b|\d{1,2}:\d\d|(?:\d+[dhms])+\b`;
const DEADLINE = new RegExp(String.raw`(?:\buntil|(?<!-)\bdeadline|\bfor|到|持续|截止)[\s:：=]*(${MOMENT})`, "i");

const RESEARCH =
  /^(?:\/longrun\s+)?(?:please |请|帮我)*(?:(?:research|survey)\b|调研|研究)|research report|调研报告|研究报告/i;
const CODING = /\b(?:fix|implement|refactor|build|add|migrate|generator)\b|修复|实现|重构|开发|添加|迁移|功能/i;

/** The settings with the mode that the mission asks for, and a watch's deadline. What was typed as a flag wins. */
export function withTermsIn(mission: string | undefined, settings: Settings): Settings {
  const text = withoutCode(mission ?? "");
  const asked = REQUESTS.map((request) => request.exec(text)?.groups?.mode).find(Boolean);
  if (!asked || settings.mode) return settings;
  const mode = Mode.parse(asked.toLowerCase());
  const until = settings.until ?? (mode === "watch-until-deadline" ? DEADLINE.exec(text)?.[1] : undefined);
  return { ...settings, mode, ...(until && { until }) };
}

/** For a run with no planner to choose its profile. A mission that also asks for code is not taken for research. */
export function isPlainlyResearch(mission: string): boolean {
  const text = withoutCode(mission).trim();
  return RESEARCH.test(text) && !CODING.test(text);
}

function withoutCode(mission: string): string {
  return mission
    .replace(/```[^]*?(?:```|$)/g, "")
    .replace(/`([^`\n]*)`/g, (_, code: string) => (/^[\w:-]+$/.test(code) ? code : "…"));
}
