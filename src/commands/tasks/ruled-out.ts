const NAME = String.raw`[\x60"“]?(@?[a-z][\w-]*(?:[./][\w-]+)*)[\x60"”]?`;
const CHINESE = String.raw`(?:(?:不要?|不再|别|禁止|不能|不得|避免)(?:使用|用|引入|依赖)|禁用|弃用|而不是|而非)\s*`;
const ENGLISH = String.raw`\b(?:(?:never|not|don['’]t|no longer) (?:use|add|import|depend on)|instead of|rather than|avoid|not|never|no) `;
/** In English the name has to end its clause: "no build step" names no package. */
const ENGLISH_END = String.raw`(?=\s*(?:$|[,;:()!]|\.(?:\s|$))| (?:for|in|here|anywhere|because|as)\b)`;

const REFUSALS = [CHINESE + NAME, ENGLISH + NAME + ENGLISH_END].map((refusal) => new RegExp(refusal, "gi"));
const NO_PACKAGE = /^(?:[A-Z]+s?|it|this|that|them|yet|now|more|again|both|\w+(?:ed|ions|ies))$/;

/** The packages that a decision's words seem to rule out: logrus, in "Use zap, not logrus". */
export function packagesRuledOut(decision: string): string[] {
  const names = REFUSALS.flatMap((refusal) => [...decision.matchAll(refusal)].map((match) => match[1]!));
  return [...new Set(names.filter((name) => !NO_PACKAGE.test(name)).map((name) => name.toLowerCase()))];
}
