import hook from "../reporters/node-test.cjs?raw";
import preload from "../reporters/preload.cjs?raw";
import { hasOption, isUnderAny, matchesAny } from "../runner-call.js";
import type { Runner } from "../runner.js";

const FOUND_UNASKED = /(^|\/)(test\/.*|test|test-[^/]+|[^/]+[._-]test)\.[cm]?js$/;

/** node:test, and what all runners on Node share. Node's coverage leaves out a folder named node_modules. */
export const nodeTest: Runner = {
  hooks: { "node_modules/preload.cjs": preload, "node_modules/node-test.cjs": hook },
  shim: {
    programs: ["node"],
    when: /NODE_OPTIONS=/,
    script: `case $NODE_OPTIONS in *"$folder"*) ;; *)
  export NODE_OPTIONS="$NODE_OPTIONS --require \\"$folder/node_modules/preload.cjs\\"" ;;
esac`,
  },
  noTests: /^Could not find '/,
  cannotStart:
    /^\S*node: (bad option|.* is not allowed)|^npm (error|ERR!) Missing script|Cannot find (module|package) '[^./]/,
  narrowing: {
    start: /^(node|tsx)(?= (.* )?--test( |$))/,
    valued:
      /^(-r|-C|--(require|import|(experimental-)?loader|conditions|env-file|disable-warning|test-(reporter(-destination)?|(name|skip)-pattern|concurrency|timeout|isolation|global-setup|coverage-\w+)))$/,
    flags: /^--(test|test-only|test-force-exit|(experimental|no|enable|expose|trace)-.*)$/,
    dropped: /^--(experimental-test-coverage|test-coverage-\w+)$/,
    runs: (call, file) =>
      !hasOption(call, /^--test-shard$/) &&
      (matchesAny(file, call.paths) ||
        (FOUND_UNASKED.test(file) && (call.paths.length === 0 || isUnderAny(file, call.paths)))),
  },
};
