import { liveNotes } from "./queries.js";
import type { Note, RunState } from "./state.js";
import { oneLine } from "./text.js";
import { type Words, words } from "./words/index.js";

const HAZY = [
  /\bI (?:think|believe|guess|seem to recall)(?: that)? (?:we|I|you) (?:had |have )?(?:earlier|previously|already|once|decided|agreed)\b/i,
  /\b(?:if I (?:remember|recall) (?:correctly|right)|didn['’]t we (?:already|earlier|decide|agree)|we (?:may|might) have (?:decided|agreed))/i,
  /(?:之前|以前|先前|上次)(?:我们|咱们)?(?:好像|似乎|大概)|(?:我们|咱们)(?:好像|似乎)(?:之前|以前|已经)|(?:如果|要是)我没记错/,
];

const ASKS_FOR_A_CHOICE = /\b(?:which|what|where|how|or|use|using|prefer)\b|哪|什么|还是|用|怎|如何/i;

const FILLER = new Set(
  `the and for with use using used should would could shall can which what how why when where who this that these are was
  does not want need you our all any from into will must have has here there instead than keep prefer
  fix issue step next now run code change add each one time before after only also
  我们 应该 使用 什么 哪个 哪一 一个 是否 可以 需要 请问 还是 怎么 如何`.split(/\s+/),
);

/** Signs in an agent's reply that it has lost the thread. They warn; they never refuse. */
export function signsOfDrift(state: RunState, reply: string): Words[] {
  const sentences = reply.slice(-50_000).split(/(?<=[.!?]\s|[。！？\n])/);
  return sentences
    .flatMap((sentence) => {
      const quote = oneLine(sentence, 120);
      if (HAZY.some((pattern) => pattern.test(sentence))) return words("drift.unsure", { quote });
      const decision = /[?？][\s*_`"”)]*$/.test(sentence) ? decisionAnswering(state, sentence) : undefined;
      return decision ? words("drift.decided", { quote, id: decision.id, text: oneLine(decision.text, 200) }) : [];
    })
    .slice(0, 5);
}

/** The decision that shares most of its words with the question, if it shares enough. */
export function decisionAnswering(state: RunState, question: string): Note | undefined {
  const asked = wordsOf(question);
  // One word in common is chance, unless the question is about what to pick.
  const least = ASKS_FOR_A_CHOICE.test(question) ? 1 : 2;
  const fit = (note: Note): number => {
    const noted = wordsOf(note.text);
    const shared = [...noted].filter((word) => asked.has(word)).length;
    return shared >= 3 || shared * 3 >= Math.max(1, Math.min(noted.size, asked.size)) ? shared : 0;
  };
  const fits = liveNotes(state, "decision", "contract").map((note) => ({ note, shared: fit(note) }));
  return fits.filter(({ shared }) => shared >= least).sort((a, b) => b.shared - a.shared)[0]?.note;
}

/** Chinese has no spaces, so each pair of characters stands for a word. */
function wordsOf(text: string): Set<string> {
  const pairs = [...text.matchAll(/(?=(\p{Script=Han}{2}))/gu)].map((match) => match[1]!);
  const found = [...(text.toLowerCase().match(/[a-z][a-z\d]{2,}/g) ?? []), ...pairs].filter(
    (word) => !FILLER.has(word),
  );
  return new Set(found.map((word) => word.replace(/(?<=...)(?:ing|ed|er|es|s|e)$/, "").replace(/(.)\1$/, "$1")));
}
