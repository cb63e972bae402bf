import { plainLines } from "./reading.js";

const MAX_WIDTH = 240;
const LINES_AFTER = 4;

const HEADING = /^\s*(not ok |[✖✕×●] |--- FAIL|FAIL|ERROR|---- \S+ stdout|_{3,} )/;
const DETAIL =
  /^(E|>) {3}|(Error|Exception)\b|\berror(\[\w+\]| TS\d+)?: |^\s+\d+:\d+ +error |\b([Ee]xpected|[Aa]ctual|Received|[Aa]ssertion|expect\(\w+|panic(ked)?)\b|\.\w{1,4}:\d+:|^\s+File "/;
const NOISE = [
  /^[\s#=_⎯!.|^~{}-]*(\[\d+\/\d+\]⎯*)?$/,
  /^\s*(ok\s|[✔✓↓○﹣▶] |PASS|=== (RUN|PAUSE|CONT)|--- (PASS|SKIP)|# Subtest|TAP version|1\.\.\d)| \.\.\. ok$| PASSED /,
  /^[\s#ℹ]*(duration_ms|type: '|failureType:|code: 'ERR_(ASSERTION|TEST_FAILURE)|name: 'Assert|operator:|generatedMessage:|stack:|signal: ~)/,
  /\bnode:(internal|async_hooks)|\(<anonymous>\)$|^\s*(at|❯|File) .*(node_modules|site-packages|\/lib\/python3|\/rustc\/)/,
  /^\s*error: '(\d+ subtests? failed|test failed)'|^\/\S+\/(lib\/python3|site-packages)/,
  /^\s+\d+: +(<|\w+::)|^stack backtrace:|RUST_BACKTRACE|^npm (error|ERR!) (A complete log|code ELIFECYCLE)/,
];

/** The lines of a failed check that say what failed, why and where; failing that, its last lines. */
export function usefulLines(output: string, maxLines: number): string {
  const all = plainLines(output)
    .filter(Boolean)
    .map((line) => (line.length > MAX_WIDTH ? `${line.slice(0, MAX_WIDTH - 1)}…` : line));
  const lines = all.filter((line, index) => !NOISE.some((noise) => noise.test(line)) && !isOuterFrame(all, index));
  if (lines.length > 0 && lines.length <= maxLines) return lines.join("\n");
  const chosen: string[] = [];
  let heading: string | undefined;
  let until = -1;
  // Some runners list every failure before they explain any, so a heading counts only with its details.
  for (const [index, line] of lines.entries()) {
    if (chosen.length >= maxLines) break;
    if (HEADING.test(line)) {
      heading = line;
      until = -1;
    } else if (DETAIL.test(line)) until = index + LINES_AFTER;
    if (index > until) continue;
    chosen.push(...(heading ? [heading, line] : [line]));
    heading = undefined;
  }
  const headings = lines.filter((line) => HEADING.test(line));
  const tail = all.slice(Math.max(0, all.length - maxLines));
  return ([chosen, headings].find((found) => found.length > 0) ?? tail).slice(0, maxLines).join("\n");
}

/** The first two frames of a stack give the place; the rest is the way there. */
function isOuterFrame(lines: string[], index: number): boolean {
  return [0, 1, 2].every((back) => /^[\s#]+at /.test(lines[index - back] ?? ""));
}
