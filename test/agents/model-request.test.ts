import { expect, test } from "vitest";
import { modelAskedFor } from "../../src/agents/model-request.js";

test.each([
  ["use Sonnet", "sonnet"],
  ["Add CSV export. Please use the latest Opus model.", "opus"],
  ["Fix the build (use claude-opus-4.5)", "claude-opus-4.5"],
  ["Port it to Go, and use Claude Sonnet 4.6 for this task", "claude-sonnet-4.6"],
  ["Use GPT-5 mini to fix the tests", "gpt-5-mini"],
  ["# Export\r\n\r\n- use `gemini`\r\n- keep it small", "gemini"],
  ["Use Sonnet to write the tests", "sonnet"],
  ["Login is broken. Fix it with Opus", "opus"],
  ["用 Sonnet 写测试", "sonnet"],
  ["用 GPT", "gpt"],
  ["用 Sonnet 写个脚本", "sonnet"],
  ["整理日志，模型用 claude-sonnet-4.5", "claude-sonnet-4.5"],
  ["整理日志。使用模型：GPT-5.4", "gpt-5.4"],
  ["Tidy the logs.\nModel: Sonnet", "sonnet"],
  ["Use Sonnet to write a script that tidies the logs", "sonnet"],
  ["修复登录问题，请使用Sonnet模型。", "sonnet"],
  ["用 Opus 完成这个任务", "opus"],
])("%j asks for %s", (mission, model) => expect(modelAskedFor(mission)).toBe(model));

test.each([
  "add a GPT client",
  "make the app use GPT for summaries",
  "Make the app use GPT.",
  "Use GPT for summaries in the app",
  "Don't use Sonnet",
  "Use gpt-tokenizer.",
  "Use the Gemini API",
  "Use Opus to encode the audio",
  'Change the label to "Fast: use Haiku."',
  "让应用使用 GPT",
  "用 GPT 生成摘要的功能",
  "不要用 GPT",
  "应用的默认模型用 GPT-5.4",
  "用 GPT 写文案的功能",
  "Set the default model: gpt-5",
])("%j only mentions one", (mission) => expect(modelAskedFor(mission)).toBeUndefined());
