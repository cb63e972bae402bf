import { join, relative, resolve } from "node:path";
import type { Source } from "../core/state.js";
import type { Run } from "../store/run.js";
import { filesIn } from "../system/files.js";
import { documentSiteOf } from "./checking.js";
import { checkoutOf } from "./checkout.js";

/** Lists the run's working notes, and what they and its documents cite. Sources that were noted by hand stay. */
export async function collectSources(run: Run): Promise<void> {
  const { state, folder } = run;
  const artifacts = filesIn(join(folder.dir, "artifacts")).map((path) => relative(folder.dir, path));
  if (state.profile === "coding" && artifacts.length + state.artifacts.length === 0) return;
  const { changedDocuments, documentsAt, isDocument, sourcesIn } = await import("../checks/documents/sources.js");
  const { dir } = checkoutOf(run);
  const delivered = state.deliverables.flatMap((path) => documentsAt(resolve(dir, path))).filter(isDocument);
  const written = state.profile === "coding" ? [] : [...delivered, ...(await changedDocuments(documentSiteOf(run)))];
  const found = sourcesIn(dir, [...written, ...documentsAt(join(folder.dir, "artifacts"))]);
  const notes = new Map(artifacts.map((name) => [relative(dir, join(folder.dir, name)), name]));
  await run.update((now) => {
    const sources = new Map<string, Source>(now.sources.map((source) => [source.url, { ...source, usedIn: [] }]));
    for (const source of found) {
      const known = sources.get(source.url);
      // Working notes go by the names under which the state lists them.
      const usedIn = source.usedIn.map((path) => notes.get(path) ?? path);
      sources.set(source.url, { ...known, ...source, usedIn, title: known?.title ?? source.title });
    }
    const listed = {
      sources: [...sources.values()].filter((source) => source.noted || source.usedIn.length > 0),
      artifacts,
    };
    const isKnown = JSON.stringify(listed) === JSON.stringify({ sources: now.sources, artifacts: now.artifacts });
    return isKnown ? [] : [{ type: "documents.listed", ...listed }];
  });
}
