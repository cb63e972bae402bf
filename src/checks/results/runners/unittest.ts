import { posix } from "node:path";
import hook from "../reporters/unittest-hook.py?raw";
import { isUnderAny, matchesAny, valuesOf } from "../runner-call.js";
import type { Runner } from "../runner.js";

export const unittest: Runner = {
  hooks: { "python/unittest-hook.py": hook },
  noTests: /^ImportError: Start directory is not importable/,
  narrowing: {
    start: /^python[\d.]* (-[BbuIE]+ |-[WX] ?\S+ )*-m unittest( discover(?= |$))?/,
    valued: /^(-[sptk]|--(start-directory|pattern|top-level-directory))$/,
    flags: /^(-[vqfb]+|--(verbose|quiet|failfast|buffer))$/,
    runs: (call, file) =>
      call.paths.length === 0 &&
      isUnderAny(file, [valuesOf(call, /^(-s|--start-directory)$/)[0] ?? "."]) &&
      matchesAny(posix.basename(file), [valuesOf(call, /^(-p|--pattern)$/)[0] ?? "test*.py"]),
    // Names depend on where discovery starts, so it stays, and takes one pattern at a time.
    select: (_, files) => [...new Set(files.map((file) => posix.basename(file)))].map((name) => ["-p", name]),
  },
};
