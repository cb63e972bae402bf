/** A part of a prompt that gives way when room is short. */
export interface Section {
  heading: string;
  /** The most wanted first. */
  lines: string[];
  /** The bytes that it gets before later sections have had their turn. */
  share?: number;
}

/** The lines that each section keeps: first within its share, in order, and then from whatever room is left. */
export function shareRoom(sections: Section[], room: number): string[][] {
  const kept: string[][] = sections.map(() => []);
  let left = room;
  for (const isFirstRound of [true, false]) {
    sections.forEach(({ heading, lines, share = Infinity }, index) => {
      left += sizeOf(heading, kept[index]!);
      kept[index] = fitting(lines, Math.min(isFirstRound ? share : Infinity, left - heading.length - 6));
      left -= sizeOf(heading, kept[index]);
    });
  }
  return kept;
}

export function sizeOf(heading: string, lines: string[]): number {
  return lines.length === 0 ? 0 : Buffer.byteLength(`\n# ${heading}\n\n${lines.join("\n")}\n`);
}

export function fitting(lines: string[], bytes: number): string[] {
  let left = bytes;
  return lines.filter((line) => {
    const size = Buffer.byteLength(line) + 1;
    if (size > left) return false;
    left -= size;
    return true;
  });
}
