const CODES = { dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };
const MARKS: Record<string, keyof typeof CODES> = { "✓": "green", "✗": "red", "!": "yellow" };

export type Paint = (colour: keyof typeof CODES, text: string) => string;

export const inColour: Paint = (colour, text) => text && `\x1b[${CODES[colour]}m${text}\x1b[0m`;
export const noColour: Paint = (_, text) => text;

/** Colours the mark that opens an event's line. */
export function marked(line: string, paint: Paint): string {
  return line.replace(/^[✓✗!]/, (mark) => paint(MARKS[mark]!, mark));
}
