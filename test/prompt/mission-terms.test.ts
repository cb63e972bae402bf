import { expect, test } from "vitest";
import { isPlainlyResearch, withTermsIn } from "../../src/commands/run/mission-terms.js";

const STOP = { mode: "checkpoint-and-stop" };
const watch = (until) => ({ mode: "watch-until-deadline", until });

test.each([
  ["Port the parser. Mode: checkpoint-and-stop", STOP],
  ["Port the parser (checkpoint-and-stop)", STOP],
  ["Port the parser, and use `checkpoint-and-stop` mode.", STOP],
  ["Port the parser --mode checkpoint-and-stop", STOP],
  ["checkpoint-and-stop：重构用户模块", STOP],
  ["重构用户模块，用 checkpoint-and-stop 模式", STOP],
  ["重构用户模块\r\n\r\n- 结束语义：checkpoint-and-stop\r\n", STOP],
  ["Keep the build green, watch-until-deadline until 07:30.", watch("07:30")],
  ["盯住 CI，以 watch-until-deadline 模式运行，持续 8h", watch("8h")],
  ["Keep it green. Mode: watch-until-deadline. Deadline: 2030-01-31T07:30.", watch("2030-01-31T07:30")],
  ["Keep it green. Mode: watch-until-deadline", watch(undefined)],
  ["Fix the checkpoint-and-stop bug", {}],
  ["Port it. Do not use checkpoint-and-stop.", {}],
  ["Document `longrun --mode checkpoint-and-stop`", {}],
  ["修复 checkpoint-and-stop 模式的问题", {}],
])("%j sets %j", (mission, terms) => expect(withTermsIn(mission, {})).toEqual(terms));

test("a flag wins over the mission", () => {
  expect(withTermsIn("Mode: checkpoint-and-stop", { mode: "complete-and-exit" }).mode).toBe("complete-and-exit");
  expect(withTermsIn("Mode: watch-until-deadline, until 8h", { until: "1h" }).until).toBe("1h");
});

test.each([
  ["帮我调研 2025-2026 全球新能源汽车趋势", true],
  ["Research the market for heat pumps", true],
  ["Write a research report on heat pumps", true],
  ["Research why the tests are flaky, and fix them", false],
  ["Add a page for our research reports", false],
  ["调研日志库并实现迁移", false],
])("%j is research: %s", (mission, is) => expect(isPlainlyResearch(mission)).toBe(is));
