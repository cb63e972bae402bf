import hook from "../reporters/vitest.cjs?raw";
import { hasOption } from "../runner-call.js";
import type { Runner } from "../runner.js";

export const vitest: Runner = {
  hooks: { "node_modules/vitest.cjs": hook },
  noTests: /^No test files found/,
  cannotStart: /^failed to load config from |^ ?MISSING DEPENDENCY |^CACError: /,
  narrowing: {
    start: /^vitest( run(?= |$))?/,
    valued:
      /^(-[ct]|--(config|mode|project|reporter|environment|pool|exclude|testNamePattern|maxWorkers|testTimeout|retry|bail))$/,
    flags: /^--(run|coverage(\.enabled)?|globals|silent|typecheck|passWithNoTests|no-.*)$/,
    dropped: /^--(no-)?coverage/,
    // Vitest itself still leaves out a file that its settings exclude.
    runs: (call, file) =>
      !hasOption(call, /^(-r|--(root|dir|shard|changed))$/) &&
      /\.(test|spec)\.[cm]?[jt]sx?$/.test(file) &&
      (call.paths.length === 0 || call.paths.some((filter) => file.includes(filter.replace(/^\.\//, "")))),
    select: (_, files) => [["--coverage.enabled=false", ...files]],
  },
};
