import type { GitHub } from "./client.js";
import { unavailable } from "./gh.js";
import type { Page } from "./wire.js";

/** A whole list, from its first page on. */
export async function allNodes<T>(
  github: GitHub,
  list: string,
  first: Page<T>,
  readAfter: (cursor: string) => Promise<Page<T>>,
): Promise<T[]> {
  const [nodes, seen] = [[...first.nodes], new Set<string>()];
  for (let after = nextCursor(github, list, first, seen); after; ) {
    const page = await readAfter(after);
    nodes.push(...page.nodes);
    after = nextCursor(github, list, page, seen);
  }
  return nodes;
}

/** Nothing after the last page. A list that breaks off or repeats itself is never taken for whole. */
export function nextCursor(
  github: GitHub,
  list: string,
  page: Page<unknown> | undefined,
  seen: Set<string>,
): string | undefined {
  if (page?.pageInfo.hasNextPage === false) return undefined;
  const cursor = page?.pageInfo.endCursor;
  if (!cursor || seen.has(list + cursor)) throw unavailable(github.host, `its list of ${list} broke off`);
  seen.add(list + cursor);
  return cursor;
}
