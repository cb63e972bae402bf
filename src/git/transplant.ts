import type { Git } from "./git.js";

/** Lines `from` to `to` of a file give way to `lines`. */
interface Edit {
  from: number;
  to: number;
  lines: string[];
}

/**
 * The blob `onto` with the edits that lead from `base` to `edited`; nothing if both changed the same lines.
 * Unlike git's merge it keeps edits apart that are merely next to each other, such as two additions at the end.
 */
export async function transplant(git: Git, onto: string, base: string, edited: string): Promise<string | undefined> {
  const sides = await Promise.all([onto, edited].map((blob) => editsOf(git, base, blob)));
  if (sides.some((edits) => edits.length === 0)) return undefined;
  const theirs = sides[0]!;
  const ours = sides[1]!.filter((edit) => !theirs.some((other) => holds(other, edit)));
  const isGrown = (edit: Edit): boolean => edit.from === edit.to && ours.some((other) => holds(other, edit));
  const edits = [...theirs.filter((edit) => !isGrown(edit)), ...ours].sort(
    (one, other) => one.from - other.from || one.to - other.to,
  );
  if (edits.some((edit, index) => edit.from < (edits[index - 1]?.to ?? 0))) return undefined;
  const original = await linesOf(git, base);
  const lines = [
    ...edits.flatMap((edit, index) => original.slice(edits[index - 1]?.to, edit.from).concat(edit.lines)),
    ...original.slice(edits.at(-1)!.to),
  ];
  const text = lines.map((line, index) => (line.endsWith("\n") || index === lines.length - 1 ? line : `${line}\n`));
  return git.run(["hash-object", "-w", "--stdin"], { input: Buffer.from(text.join(""), "latin1") });
}

/** An edit that both sides have made is made once, though one of them may have added to it. */
function holds(whole: Edit, part: Edit): boolean {
  const isSamePlace = whole.from === part.from && whole.to === part.to;
  if (part.lines.length === 0) return isSamePlace && whole.lines.length === 0;
  const isWithin = part.from < part.to && whole.from <= part.from && part.to <= whole.to;
  return (isSamePlace || isWithin) && `\n${whole.lines.join("")}`.includes(`\n${part.lines.join("")}`);
}

/** None for a binary file. */
async function editsOf(git: Git, base: string, blob: string): Promise<Edit[]> {
  const exactly = ["--unified=0", "--inter-hunk-context=0", "--no-color", "--no-ext-diff", "--no-textconv"];
  const [patch, lines] = await Promise.all([git.run(["diff", ...exactly, base, blob]), linesOf(git, blob)]);
  // A range is counted from 1, and an empty one is named by the line before it.
  const range = (start: string, count = "1"): [number, number] => {
    const from = Number(start) - (count === "0" ? 0 : 1);
    return [from, from + Number(count)];
  };
  return [...patch.matchAll(/\n@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/g)].map((header) => {
    const [from, to] = range(header[1]!, header[2]);
    return { from, to, lines: lines.slice(...range(header[3]!, header[4])) };
  });
}

/** Latin-1 carries any bytes there and back. */
async function linesOf(git: Git, blob: string): Promise<string[]> {
  const { stdout } = await git.try(["cat-file", "blob", blob]);
  return stdout.toString("latin1").match(/[^\n]*\n|[^\n]+/g) ?? [];
}
