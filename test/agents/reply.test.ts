import fc from "fast-check";
import { expect, test } from "vitest";
import { jsonObjectsIn } from "../../src/agents/reply.js";
import { fuzzing } from "../support/fuzzing.mjs";

test.each([
  ['Here:\n```json\n{"a": 1}\n```\nand [{"b": "}"}].', [{ a: 1 }, [{ b: "}" }]]],
  ['See [the docs](x), {braces}, a "{" or "[" and [0, 1): {"a": 1}', [{ a: 1 }]],
  ['It is 6" long. {"a": "\\"```"}', [{ a: '"```' }]],
  ['{"tasks": [{"title": "a"}, {"title": "b', []],
  ['{"tasks": [{"title": "a",}, {"title": "b"}]} {"a": 1}', [{ a: 1 }]],
  ['```json\n{"tasks": [{"title": "a"}, {"ti\n```\nAgain: {"a": 1}', [{ a: 1 }]],
  ["No JSON here.", []],
])("%j", (reply, values) => expect(jsonObjectsIn(reply)).toEqual(values));

const value = fc.oneof(fc.dictionary(fc.string(), fc.jsonValue()), fc.array(fc.jsonValue()));
const written = fc.tuple(value, fc.constantFrom(0, 2)).map(([each, indent]) => JSON.stringify(each, null, indent));

test("finds every whole value among prose", () => {
  fc.assert(
    fc.property(fc.array(written), fc.lorem(), (texts, prose) => {
      expect(jsonObjectsIn(`${prose}: ${texts.join(`\n${prose}\n`)}`)).toEqual(texts.map((text) => JSON.parse(text)));
    }),
    fuzzing(200),
  );
});

test("finds nothing in a value that is cut off", () => {
  fc.assert(
    fc.property(written, fc.nat(), (text, cut) => {
      expect(jsonObjectsIn(`Verdict: ${text.slice(0, cut % text.length)}`)).toEqual([]);
    }),
    fuzzing(500),
  );
});

test.each(["{", "[", '{"', '{"a":', "[ x", "{ "])("gets through megabytes of %j", (piece) => {
  expect(jsonObjectsIn(piece.repeat(1_000_000))).toEqual([]);
});
