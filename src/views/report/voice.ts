import type { Language } from "../../core/options.js";
import { type Say, speaker } from "../../core/words/index.js";
import { type Say as SayWord, wordsIn } from "../words.js";

/** `say` gives a line of the catalogue, whose commands name the run. `word` gives a label that all views share. */
export interface Voice {
  say: Say;
  word: SayWord;
}

export function voiceOf(language: Language, runId?: string): Voice {
  return { say: speaker(language, runId), word: wordsIn(language) };
}
