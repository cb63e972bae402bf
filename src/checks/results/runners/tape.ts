import hook from "../reporters/tape.cjs?raw";
import { hasOption, matchesAny } from "../runner-call.js";
import type { Runner } from "../runner.js";

export const tape: Runner = {
  hooks: { "node_modules/tape.cjs": hook },
  narrowing: {
    start: /^tape/,
    valued: /^(-r|--require)$/,
    flags: /^--(strict|no-only)$/,
    runs: (call, file) => !hasOption(call, /^(-i|--ignore.*)$/) && matchesAny(file, call.paths),
  },
};
