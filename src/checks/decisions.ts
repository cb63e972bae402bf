import { binds, liveNotes } from "../core/queries.js";
import type { Work } from "../core/task.js";
import { oneLine, someOf } from "../core/text.js";
import type { Run } from "../store/run.js";
import { gitOf } from "../engine/checkout.js";
import { changesOf, readFileAt } from "../git/trees.js";
import { matcherOf } from "./guard/originals.js";

/** The binding decisions that this work breaks, each with its evidence. */
export async function brokenDecisions(run: Run, work: Work): Promise<string[]> {
  const binding = liveNotes(run.state, "decision", "contract").filter(binds);
  if (binding.length === 0) return [];
  const { declaresPackage, isManifest } = await import("./manifests.js");
  const paths = (await changesOf(gitOf(run), work)).map(({ path }) => path);
  const declares = async (tree: string, path: string, name: string): Promise<boolean> =>
    declaresPackage(path, new TextDecoder().decode(await readFileAt(gitOf(run), tree, path)), name);
  const broken: string[] = [];
  for (const { id, text, forbid = [], protect = [] } of binding) {
    const decision = `decision ${id} ("${oneLine(text, 100)}")`;
    const touched = paths.filter(matcherOf(protect));
    if (touched.length > 0) broken.push(`${someOf(touched)} changed, and is protected by ${decision}`);
    for (const path of paths.filter(isManifest)) {
      for (const name of forbid) {
        const isNew = (await declares(work.tree, path, name)) && !(await declares(work.base, path, name));
        if (isNew) broken.push(`${path} now depends on ${name}, which is forbidden by ${decision}`);
      }
    }
  }
  return broken;
}
