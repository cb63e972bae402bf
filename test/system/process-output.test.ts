import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { boundedText, openCappedLog } from "../../src/system/capped-log.js";
import { redactor } from "../../src/system/secrets.js";

const env = {
  A_KEY: "abcabcab",
  LONGER_TOKEN: "abcabcab.*",
  db_password: 'pä"ss\nword',
  SHORT_SECRET: "abc",
  USER: "somebody",
};

test("secrets are replaced, also as JSON writes them", () => {
  const text = `abcabcab.* abcabcab abc somebody ${JSON.stringify(env.db_password)}`;
  expect(redactor(env)(text)).toBe('${LONGER_TOKEN} ${A_KEY} abc somebody "${db_password}"');
});

test("a stream is redacted like a whole text, wherever its chunks end", () => {
  const pieces = fc.array(fc.constantFrom(...Object.values(env), "ab", "c", ".", "界"));
  fc.assert(
    fc.property(pieces, fc.integer({ min: 1, max: 12 }), (parts, size) => {
      const bytes = Buffer.from(parts.join(""));
      const collected = boundedText(1000, env);
      for (let at = 0; at < bytes.length; at += size) collected.write(bytes.subarray(at, at + size));
      expect(collected.text()).toBe(redactor(env)(parts.join("")));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test.each([
  [["01234", "56789"], "0123456789"],
  [["012", "3456789abcdefghij", "kl"], "01234\n[… 12 bytes cut …]\nhijkl"],
])("bounded text keeps the start and the end of %j", (chunks, text) => {
  const collected = boundedText(10);
  for (const chunk of chunks) collected.write(Buffer.from(chunk));
  expect(collected.text()).toBe(text);
});

test("a log can be read while it grows, and after it is full", () => {
  const folder = mkdtempSync(join(tmpdir(), "longrun-log-"));
  vi.useFakeTimers();
  onTestFinished(() => {
    vi.useRealTimers();
    rmSync(folder, { recursive: true });
  });
  const read = () => readFileSync(join(folder, "log"), "utf8");
  const log = openCappedLog(join(folder, "log"), env, 10);
  log.stdout(Buffer.from("0123456"));
  expect(read()).toBe("0123456");
  log.stderr(Buffer.from("789ABCDEF"));
  vi.runAllTimers();
  expect(read()).toBe("01234\n[… 6 bytes cut …]\nBCDEF");
  log.stdout(Buffer.from("Gab"));
  log.close();
  expect(read()).toBe("01234\n[… 9 bytes cut …]\nEFGab");
});
