import { posix } from "node:path";
import hook from "../reporters/go-test.cjs?raw";
import { isUnderAny } from "../runner-call.js";
import type { Runner } from "../runner.js";

export const go: Runner = {
  hooks: { "go-test.cjs": hook },
  // With -json in GOFLAGS, a command that reads the output would get JSON.
  shim: {
    programs: ["go"],
    when: /^module |\bgo\b/m,
    script: `case "$* " in
  test*" -c "* | test*" -bench"* | test*" -fuzz"* | test*" -list"* | test*" -C"* | test*" -h"*) ;;
  "test "*) NODE_OPTIONS= exec "$node" "$folder/go-test.cjs" "$program" "$@" ;;
esac`,
  },
  noTests: /^(stat .*: directory not found|pattern \S+ lstat |no Go files in )/,
  cannotStart: /^go: (?!downloading|warning)|^pattern \S+ directory prefix /,
  narrowing: {
    start: /^go test/,
    valued: /^--?(run|skip|tags|timeout|count|p|parallel|cpu|mod|vet|shuffle|ldflags|gcflags|cover(mode|pkg|profile))$/,
    flags: /^--?(v|race|short|cover|failfast|json|trimpath)$/,
    dropped: /^--?cover/,
    async runs({ paths, read }, file) {
      const folders = file.split("/").map((_, depth, parts) => parts.slice(0, depth).join("/"));
      const inOtherModule = (await Promise.all(folders.slice(1).map((folder) => read(`${folder}/go.mod`)))).some(
        Boolean,
      );
      const isNamed = (path: string): boolean =>
        path.endsWith("/...") ? isUnderAny(file, [path.slice(0, -3)]) : posix.join(path, posix.basename(file)) === file;
      const isTest = file.endsWith("_test.go") && !/(^|\/)(testdata\/|vendor\/|[._])/.test(file);
      return isTest && !inOtherModule && (paths.length > 0 ? paths : ["."]).some(isNamed);
    },
    // Go compiles a package whole, so that is the least that can run.
    select: (_, files) => [[...new Set(files.map((file) => `./${posix.dirname(file)}`))]],
  },
};
