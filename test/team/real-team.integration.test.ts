import { expect, onTestFinished, test } from "vitest";
import { startScriptedModel } from "../support/scripted-model.mjs";
import { fileTasks, testProject } from "../support/test-project.js";
import { inRunFolder } from "./team.js";

async function modelOf(script) {
  const model = await startScriptedModel(script);
  onTestFinished(model.close);
  return model;
}

test("real Codex plans and judges, real Copilot works on two jobs, and an OpenAI-compatible assistant helps", async () => {
  const codex = await modelOf(({ prompt }) => {
    if (prompt.includes("You plan a long job")) return JSON.stringify(fileTasks("a", "b"));
    if (prompt.includes("You review a long job")) return '{"approved": true, "issues": []}';
    return prompt.includes("+rough b") ? '{"score": 4, "suggestions": ["Polish it"]}' : 'Fine.\n{"score": 9}';
  });
  const copilot = await modelOf(({ prompt }) => {
    const [, id] = /# Your task: (\w+)/.exec(prompt);
    const together = `touch "$OUTSIDE/${id}"; until [ -e "$OUTSIDE/a" ] && [ -e "$OUTSIDE/b" ]; do sleep 0.05; done`;
    return [
      { shell: `${together}; echo ${prompt.includes("Polish it") ? "polished" : "rough"} ${id} > ${id}.txt` },
      "Done.",
    ];
  });
  const kimi = await modelOf(({ prompt }) => (prompt.includes("final report") ? "Two files." : '{"score": 8}'));
  const config = { openai: { baseUrl: `${kimi.url}/v1`, keyVariable: "KIMI_KEY" } };
  const project = testProject(
    { "longrun.config.json": config },
    { agents: { codex: codex.url, copilot: copilot.url } },
  );
  project.env.KIMI_KEY = "kimi-scripted-key";

  const team = ["--planner=codex", "--judge=codex", "--agent=copilot", "--assistant=openai:kimi-k2", "--jobs=2"];
  const { code, stdout } = await project.run("Write two files", ...team);
  expect(code, stdout).toBe(0);
  expect([project.read("a.txt"), project.read("b.txt")]).toEqual(["rough a\n", "polished b\n"]);
  expect(project.state().tasks).toMatchObject([
    { attempts: 1, evidence: "verified", verdict: { score: 9 } },
    { attempts: 2, retries: 1, evidence: "verified", verdict: { score: 9 } },
  ]);
  expect([codex.requests.length, kimi.requests.length]).toEqual([5, 3]);
  expect(kimi.requests[0]).toMatchObject({ model: "kimi-k2", headers: { authorization: "Bearer kimi-scripted-key" } });
  expect(inRunFolder(project, "COMPLETION.md")).toContain("Two files.");
});
