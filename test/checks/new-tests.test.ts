import { expect, test } from "vitest";
import { usesNewImports } from "../../src/checks/new-tests.js";

const JS = 'import test from "node:test"; import assert from "node:assert";';

// biome-ignore format: a case a line
test.each([
  ["a new file", "", `${JS} import { half } from "./calc.js";\ntest("half", () => { assert.ok(BODY); });`],
  ["a list of several lines", 'import {\n  add,\n} from "./calc.js";\nadd();', 'import {\n  add,\n  half,\n} from "./calc.js";\nadd(); BODY; // half'],
  ["require", "", 'const test = require("tape");\nconst { half } = require("./calc");\ntest("half", () => BODY);'],
  ["Python", "from calc import add\n", "import pytest\nfrom calc import (\n  add,\n  half,\n)\n@pytest.mark.slow\ndef test_half(): add(BODY)"],
])("an empty test does not use what it imports: %s", (_, before, after) => {
  expect(usesNewImports(before, after.replace("BODY", "half(4)"))).toBe(true);
  expect(usesNewImports(before, after.replace("BODY", "1"))).toBe(false);
});
