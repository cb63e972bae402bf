import { baselineEdits } from "../../../src/checks/guard/index.js";

/** `work` maps a path to its new text, or to null for a deletion. */
export async function guard(command, before, work, more = {}) {
  const after = { ...before, ...work };
  const status = (path) => (work[path] === null ? "deleted" : path in before ? "modified" : "added");
  const reads = [];
  const { restore, ...rest } = await baselineEdits({
    changes: Object.keys(work).map((path) => ({ path, status: status(path) })),
    commands: [command],
    ...more,
    async read(side, path) {
      reads.push(path);
      const text = (side === "before" ? before : after)[path];
      return typeof text === "string" ? Buffer.from(text) : undefined;
    },
  });
  const restored = Object.fromEntries(restore.map(({ path, content }) => [path, content?.toString() ?? null]));
  return { restored, reads, ...rest };
}
