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
  "fix|refactor|implement|add|build|port|migrate|debug|upgrade|rename|remove|finish|do|write (?:the |an? )?(?:unit )?(?:tests?|docs|code|script|program|report)";
const CHINESE_CODING =
  "完成|修复|重构|做|跑|执行|处理这|帮我|把|实现|添加|编?写(?:一?[个份]|一下|(?:单元)?测试|代码|脚本)|调研|开发|搭建|迁移";
/** "Model: Sonnet" and "模型用 Sonnet" need no verb. */
const LABEL =
  "(?:--model[ =]|model ?[:=] ?|(?:请|就)?(?:使用|用)?模型 ?(?:[:：=]|请?(?:使用|选用|用|选|换成|指定为))? ?)";

const REQUESTS = [
  `${ENGLISH}(?:${ENGLISH_END}| (?:to|and) (?:${CODING})\\b)`,
  `${CHINESE}(?:${CLAUSE_END}|来?(?:${CHINESE_CODING}))`,
  `${LABEL}${MODEL}${CLAUSE_END}`,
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
