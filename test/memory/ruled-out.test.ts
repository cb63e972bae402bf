import { parse } from "shell-quote";
import { expect, test } from "vitest";
import { packagesRuledOut } from "../../src/commands/tasks/ruled-out.js";
import { testProject } from "../support/test-project.js";

test.each([
  ["用 zap，不用 logrus", ["logrus"]],
  ["日志统一用zap不用logrus，也不要引入 github.com/pkg/errors。", ["logrus", "github.com/pkg/errors"]],
  ["Use Preact, not React.", ["react"]],
  ["Use date-fns instead of `moment`; never add @types/lodash", ["moment", "@types/lodash"]],
  ["不引入 ORM", []],
  ["There is no build step, and comments are not moderated", []],
  ["No new dependencies", []],
])("%j rules out %j", (decision, names) => expect(packagesRuledOut(decision)).toEqual(names));

test("such a decision comes with the command that makes it bind, and warns until then", async () => {
  const project = testProject({ "go.mod": "module blog\n" });
  await project.longrun("init", "Log things");
  const { stdout } = await project.longrun("note", "decision", "用 zap，不用 logrus", "--why", "it's faster");
  project.write({ "go.mod": "module blog\n\nrequire github.com/sirupsen/logrus v1.9.3\n" });
  const findings = async () => (await project.longrun("drift", "--json")).json().findings;
  expect(await findings()).toMatchObject([{ effect: "warning", message: expect.stringContaining("logrus") }]);

  expect((await project.longrun(...parse(/type: longrun (.*)/.exec(stdout)[1]))).stdout).not.toContain("type:");
  expect(await findings()).toMatchObject([{ effect: "refusal" }]);
  expect(project.state().notes.at(-1)).toMatchObject({ why: "it's faster", forbid: ["logrus"] });
});
