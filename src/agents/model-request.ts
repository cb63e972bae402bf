const FAMILY = "opus|sonnet|haiku|gpt|gemini";
const VARIANT = "mini|nano|lite|flash|pro|codex|max|fast|preview";
const VERSION = String.raw`(?:[ -]?(?<version>\d+(?:[.-]\d+)*o?))?(?<variant>(?:-[a-z\d]+| (?:${VARIANT})\b)*)`;
const MODEL = `(?:claude[ -]?)?(?<family>${FAMILY})${VERSION}`;

/** A request stands as a clause of its own, at most with words that point at this very job. */
const CLAUSE_START = String.raw`(?:^|[.!?;,:(\n—–。！？；，：（]|(?<=^|\s)[-*] )[ \t]{0,8}`;
const CLAUSE_END = String.raw`(?=[ \t]{0,8}(?:$|[.,](?!\w)|[!?;:)\r\n—–。！？；，：）]))`;
const THIS_JOB = "(?:this|the|every|all|all the|the whole) (?:task|job|run|mission|work|one)s?|this|it|everything";
const VERB =
  "(?:(?:please|and|but|just|only) ){0,2}(?:use|using|run (?:(?:this|it) )?(?:with|on)|(?:do|fix) (?:this|it) (?:with|using))";
const ENGLISH = `${VERB} (?:the )?(?:latest |newest )?(?:model )?${MODEL}(?: model)?`;
const ENGLISH_END = `(?: for (?:${THIS_JOB})| as (?:the|your) model)?(?: please)?${CLAUSE_END}`;
const CHINESE = `(?:请|就|只|这次|本次|全程|帮我){0,2}(?:使用|用) ?(?:最新的? ?)?${MODEL} ?(?:模型)?`;
/** "Use Sonnet to fix the build" asks for a model; "use GPT to summarise articles" may describe the product. */
const CODING =
  "fix|refactor|implement|add|build|port|migrate|debug|upgrade|rename|remove|finish|do|write (?:the )?(?:unit )?(?:tests|docs|code)";
const CHINESE_CODING = "完成|修复|重构|做|跑|执行|处理这|帮我|把|实现|添加|写(?:单元)?测试|写代码";

const REQUESTS = [
  `${ENGLISH}(?:${ENGLISH_END}| (?:to|and) (?:${CODING})\\b)`,
  `${CHINESE}(?:${CLAUSE_END}|来?(?:${CHINESE_CODING}))`,
].map((request) => new RegExp(CLAUSE_START + request, "i"));
/** Code and quotations mention; they do not ask. */
const QUOTED = /```[^]*?(?:```|$)|`[^`\n]*`|"[^"\n]*"|“[^“”\n]*”|「[^「」\n]*」/g;

/** The model that a mission plainly asks for, as a family (`sonnet`) or with a version (`claude-opus-4.5`). */
export function modelAskedFor(mission: string): string | undefined {
  const text = mission.replace(QUOTED, (quoted) => (/^`[\w.-]+`$/.test(quoted) ? quoted.slice(1, -1) : "…"));
  const asked = REQUESTS.map((request) => request.exec(text)?.groups).find(Boolean);
  if (!asked) return undefined;
  const family = asked.family?.toLowerCase();
  // Without a version, what follows a dash is another word, as in "gpt-tokenizer".
  if (!asked.version) return asked.variant?.startsWith("-") ? undefined : family;
  const vendor = family === "gpt" || family === "gemini" ? "" : "claude-";
  return `${vendor}${family}-${asked.version}${asked.variant?.replaceAll(" ", "-")}`.toLowerCase();
}
