import { plainLines } from "../checks/results/reading.js";
import { usefulLines } from "../checks/results/useful-lines.js";
import { shorten } from "../core/text.js";

const STAMP = /^\ufeff?\d{4}-\d\d-\d\dT[\d:.]+Z ?/;
const STEP = "##[group]Run ";
const ERROR = "##[error]";
const [MOST_STEPS, MOST_LINES, LAST_LINES, WIDTH] = [3, 50, 20, 240];

/** The part of a GitHub Actions log that matters: each step that failed, as its command and the telling lines. */
export function failedSteps(log: string): string {
  const steps: string[][] = [[]];
  for (const line of linesOf(log)) {
    if (line.startsWith(STEP)) steps.push([]);
    steps.at(-1)!.push(line);
  }
  const failed = steps.filter((lines) => lines.some(isError)).slice(0, MOST_STEPS);
  return (failed.length > 0 ? failed : steps.slice(-1)).map(excerptOf).join("\n\n");
}

/** Without colours, time stamps and empty lines. */
export function linesOf(log: string): string[] {
  return plainLines(log).flatMap((line) => line.replace(STAMP, "") || []);
}

function isError(line: string): boolean {
  return line.startsWith(ERROR);
}

/** A step opens with a group that holds its script and its settings. After its last error comes only cleaning up. */
function excerptOf(lines: string[]): string {
  const opening = lines[0]?.startsWith(STEP) ? lines.slice(0, lines.indexOf("##[endgroup]") + 1) : [];
  const settingsAt = opening.findIndex((line) => /^(shell|with|env):|^##\[endgroup/.test(line));
  const script = opening.slice(settingsAt > 1 ? 1 : 0, settingsAt).map((line) => `$ ${line.replace(STEP, "")}`);
  const end = lines.findLastIndex(isError) + 1 || lines.indexOf("Post job cleanup.");
  const output = lines
    .slice(opening.length, end < 0 ? undefined : end)
    .map((line) => line.replace(ERROR, "error: ").replace(/^##\[\w+\]/, ""));
  const [earlier, last] = [output.slice(0, -LAST_LINES), output.slice(-LAST_LINES)];
  const telling =
    earlier.length > MOST_LINES
      ? [...usefulLines([...new Set(earlier)].join("\n"), MOST_LINES).split("\n"), "…"]
      : earlier;
  return [...script.slice(0, 10), ...telling, ...last].map((line) => shorten(line, WIDTH)).join("\n");
}
