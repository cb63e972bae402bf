import type { Run } from "../../store/run.js";
import { completion } from "../documents/completion.js";
import { wordsIn } from "../words.js";

/** The report for a pull request's description. */
export async function markdownReport(run: Run): Promise<string> {
  return completion(run.state, run.mission, wordsIn(run.state.naming.language));
}
