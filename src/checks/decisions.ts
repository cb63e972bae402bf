import { binds, liveNotes } from "../core/queries.js";
import type { Work } from "../core/task.js";
import { oneLine } from "../core/text.js";
import type { RunState } from "../core/state.js";
import { type Words, words } from "../core/words/index.js";
import type { Git } from "../git/git.js";
import { changesOf, readFileAt } from "../git/trees.js";
import { matcherOf } from "./guard/originals.js";

/** The binding decisions that this work breaks, each with its evidence. */
export async function decisionsBrokenBy(git: Git, state: RunState, work: Work): Promise<Words[]> {
  const binding = liveNotes(state, "decision", "contract").filter(binds);
  if (binding.length === 0) return [];
  const { declaresPackage, isManifest } = await import("./manifests.js");
  const paths = (await changesOf(git, work)).map(({ path }) => path);
  const declares = async (tree: string, path: string, name: string): Promise<boolean> =>
    declaresPackage(path, new TextDecoder().decode(await readFileAt(git, tree, path)), name);
  const broken: Words[] = [];
  for (const { id, text, forbid = [], protect = [] } of binding) {
    const decision = { note: id, text: oneLine(text, 100) };
    const touched = paths.filter(matcherOf(protect));
    if (touched.length > 0) broken.push(words("refusal.protected", { files: touched.slice(0, 50), ...decision }));
    for (const path of paths.filter(isManifest)) {
      for (const name of forbid) {
        const isNew = (await declares(work.tree, path, name)) && !(await declares(work.base, path, name));
        if (isNew) broken.push(words("refusal.forbidden", { path, name, ...decision }));
      }
    }
  }
  return broken;
}
