import { plainLines } from "./reading.js";

const MAX_WIDTH = 240;
const LINES_AFTER = 6;

const TROUBLE =
  /^\s*(not ok |[✖✕×●] |--- FAIL|FAIL|ERROR|E {2}|> )|(Error|Exception)\b|\berror(\[\w+\]| TS\d+)?:|\b(expected|actual|received|assert(ion)?|panic(ked)?)\b|\.\w{1,4}:\d+:/i;
const NOISE = [
  /^[\s#=_⎯!.|^~{}-]*(\[\d+\/\d+\]⎯*)?$/,
  /^\s*(ok\s|[✔✓↓○﹣▶] |PASS|=== (RUN|PAUSE|CONT)|--- (PASS|SKIP)|# Subtest|TAP version|1\.\.\d)| \.\.\. ok$| PASSED /,
  /^[\s#ℹ]*(duration_ms|type: '|failureType:|code: 'ERR_(ASSERTION|TEST_FAILURE)|name: 'Assert|operator:|generatedMessage:|stack:|signal: ~)/,
  /\bnode:(internal|async_hooks)|\(<anonymous>\)$|^\s*(at|❯|File) .*(node_modules|site-packages|\/lib\/python3|\/rustc\/)/,
  /^\s+\d+: +(<|\w+::)|^stack backtrace:|RUST_BACKTRACE|^npm (error|ERR!) (A complete log|code ELIFECYCLE)/,
];

/** The lines of a failed check that say what failed, why and where; failing that, its last lines. */
export function usefulLines(output: string, maxLines: number): string {
  const all = plainLines(output)
    .filter(Boolean)
    .map((line) => (line.length > MAX_WIDTH ? `${line.slice(0, MAX_WIDTH - 1)}…` : line));
  const lines = all.filter((line, index) => !NOISE.some((noise) => noise.test(line)) && !isOuterFrame(all, index));
  if (lines.length > 0 && lines.length <= maxLines) return lines.join("\n");
  // A set, because runners repeat each failure in a recap.
  const chosen = new Set<string>();
  let until = -1;
  for (const [index, line] of lines.entries()) {
    if (chosen.size >= maxLines) break;
    if (TROUBLE.test(line)) until = index + LINES_AFTER;
    if (index <= until) chosen.add(line);
  }
  return (chosen.size > 0 ? [...chosen] : all.slice(Math.max(0, all.length - maxLines))).join("\n");
}

/** The first two frames of a stack give the place; the rest is the way there. */
function isOuterFrame(lines: string[], index: number): boolean {
  return [0, 1, 2].every((back) => /^[\s#]+at /.test(lines[index - back] ?? ""));
}
