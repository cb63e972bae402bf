import stringWidth from "string-width";

const CHARACTERS = new Intl.Segmenter();

/** Rows of cells as lines whose columns align, however wide their characters are. An empty column takes no room. */
export function columns(rows: string[][]): string[] {
  const measured = rows.map((row) => row.map((cell) => stringWidth(cell)));
  const widths = (rows[0] ?? []).map((_, column) => measured.reduce((most, row) => Math.max(most, row[column]!), 0));
  return rows.map((row, index) =>
    row
      .flatMap((cell, column) => (widths[column] ? cell + " ".repeat(widths[column] - measured[index]![column]!) : []))
      .join("  ")
      .trimEnd(),
  );
}

/** At most `width` columns of a terminal, with `…` where the rest was. */
export function clip(text: string, width: number): string {
  if (stringWidth(text) <= width) return text;
  let kept = "";
  let room = width - 1;
  for (const { segment } of CHARACTERS.segment(text)) {
    room -= stringWidth(segment);
    if (room < 0) break;
    kept += segment;
  }
  return width > 0 ? `${kept.trimEnd()}…` : "";
}
