import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join, relative, resolve } from "node:path";
import type { Source } from "../../core/state.js";
import { changesOf } from "../../git/trees.js";
import { citationsIn } from "./citations.js";
import { LEADS_OUT, leadsOut, readDocument } from "./read.js";
import type { DocumentSite } from "./site.js";

const DOCUMENT = /\.(md|markdown|txt|html?)$/i;

/** A research document must cite something, and what it cites must be there. `.` is every document of the run. */
export async function sourceProblems(site: DocumentSite, name: string): Promise<string[]> {
  const { dir, env } = site.checkout;
  const documents = name === "." ? await changedDocuments(site) : documentsAt(resolve(dir, name));
  const sources = sourcesIn(dir, documents);
  if (sources.length === 0 && documents.some((path) => leadsOut(dir, path))) return [LEADS_OUT];
  if (sources.length === 0) return ["it cites no source: link each claim to a web page or a local file"];
  const missing = sources.filter(({ kind, url }) => kind === "file" && !existsSync(resolve(dir, url)));
  const problems = missing.map(({ url }) => `it cites ${url}, which does not exist`);
  if (!site.checkLinks) return problems;
  const { brokenLinks } = await import("./links.js");
  const urls = sources.filter(({ kind }) => kind === "web").map(({ url }) => url);
  const broken = await brokenLinks(urls, { privateHosts: env.LONGRUN_LINK_HOSTS?.split(/[\s,]+/) ?? [] });
  return [...problems, ...broken.map(({ url, problem }) => `${url}: ${problem}`)];
}

/** What the documents cite, once each, with paths from `root`. */
export function sourcesIn(root: string, documents: string[]): Source[] {
  const sources = new Map<string, Source>();
  for (const document of new Set(documents)) {
    for (const { url: cited, kind, title } of citationsIn(readDocument(root, document))) {
      const beside = resolve(dirname(document), cited);
      if (kind === "file" && (beside === document || resolve(root, cited) === document)) continue;
      const url = kind === "file" && existsSync(beside) ? relative(root, beside) : cited;
      const known = sources.get(url);
      sources.set(url, {
        url,
        kind,
        title: known?.title ?? title,
        usedIn: [...(known?.usedIn ?? []), relative(root, document)],
      });
    }
  }
  return [...sources.values()];
}

export function isDocument(path: string): boolean {
  return DOCUMENT.test(path);
}

export function documentsAt(path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.isFile() ? [path] : [];
  const inside = readdirSync(path, { recursive: true, encoding: "utf8" }).filter((name) => DOCUMENT.test(name));
  return inside.sort().flatMap((name) => documentsAt(join(path, name)));
}

export async function changedDocuments({ checkout, startTree, taskFile }: DocumentSite): Promise<string[]> {
  const tree = await checkout.snapshot();
  const changes = await changesOf(checkout.git, { base: startTree ?? tree, tree });
  const written = changes.filter(({ path }) => DOCUMENT.test(path) && path !== taskFile);
  return written.flatMap(({ path }) => documentsAt(join(checkout.dir, path)));
}
