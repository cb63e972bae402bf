import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { LONGRUN } from "../support/project.mjs";
import { testProject } from "../support/test-project.js";
import { inRunFolder, judgeOf } from "./team.js";

const ARTIFACTS = '"$LONGRUN_WORKSPACE/.longrun/runs/$LONGRUN_RUN_ID/artifacts"';
const sourcesOf = (project) => inRunFolder(project, "sources.jsonl").trim().split("\n").map(JSON.parse);

test("a Chinese research mission in a plain folder ends in a report with its source appendix", async () => {
  const project = testProject({ "数据/销量.csv": "年,辆\n2025,100\n" }, { git: false });
  const tasks = [
    { id: "收集", title: "收集资料" },
    { id: "报告", title: "撰写报告", dependsOn: ["收集"] },
  ];
  const planner = project.agent(`echo '${JSON.stringify({ profile: "research", deliverables: ["报告.md"], tasks })}'`);
  const worker = project.agent(`case $LONGRUN_TASK_ID$LONGRUN_ATTEMPT in
    收集*) echo '见（https://example.com/政策），以及 https://example.org/a。' > ${ARTIFACTS}/笔记.md
      node "${LONGRUN}" note source https://example.org/a --title 行业年报;;
    报告1) echo '销量增长。' > 报告.md;;
    *) echo '销量增长【https://example.org/a】；又见 https://example.org/a，和[销量表](数据/销量.csv)。' > 报告.md;;
  esac`);
  const judge = judgeOf(project, `echo '{"score": 8}'`);
  const roles = ["--planner", planner, "--agent", worker, "--judge", judge];
  const { code, stdout } = await project.run("调研新能源汽车的销量，写一份报告", ...roles);
  expect(code, stdout).toBe(0);
  expect(project.state()).toMatchObject({ profile: "research", artifacts: ["artifacts/笔记.md"] });
  expect(project.brief("收集")).toMatch(/Simplified Chinese.*behind a login means `blocked`/s);
  expect(project.brief("收集", 1, "judge")).toContain("https://example.com/政策");
  expect(project.brief("repair-1")).toContain("cites no source");
  expect(sourcesOf(project)).toMatchObject([
    { url: "https://example.org/a", title: "行业年报", usedIn: ["报告.md", "artifacts/笔记.md"] },
    { url: "https://example.com/政策", usedIn: ["artifacts/笔记.md"] },
    { url: "数据/销量.csv", kind: "file", title: "销量表", usedIn: ["报告.md"] },
  ]);
  expect(inRunFolder(project, "来源附录.md")).toMatch(/^# 来源附录.*行业年报.*报告.md.*未.*打开/s);
  for (const name of ["任务总览.md", "执行计划.md", "最终总结.md", "COMPLETION.md", "plan.md"])
    expect(inRunFolder(project, name)).toContain("报告");
  expect(stdout).toMatch(/报告.md.*来源附录.md/);
  expect(project.has(".git")).toBe(false);
});

test("a report fails for a file that is not there, for citing nothing, and for a dead link", async () => {
  const server = createServer(({ url }, response) => response.writeHead(url === "/there" ? 200 : 404).end());
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const site = `http://127.0.0.1:${server.address().port}`;
  const project = testProject({}, { git: false });
  project.env.LONGRUN_LINK_HOSTS = "127.0.0.1";
  const worker = project.agent(`case $LONGRUN_ATTEMPT in
    1) echo '[data](data.csv)';; 2) echo Trust me.;;
    3) echo ${site}/gone.;; *) echo ${site}/there.;; esac > report.md`);
  const terms = ["--no-plan", "--profile=research", "--deliverable=report.md", "--check-links"];
  const { code, stdout } = await project.run("调研", "--language=en", ...terms, "--agent", worker);
  expect(code, stdout).toBe(0);
  expect(project.brief("mission", 2)).toContain("data.csv, which does not exist");
  expect(project.brief("mission", 3)).toContain("cites no source");
  expect(project.brief("mission", 4)).toContain("/gone: HTTP 404");
  expect(inRunFolder(project, "source-appendix.md")).not.toMatch(/not opened|gone/);
});

test("office work needs no source, and with no planner the profile is coding", async () => {
  const project = testProject({}, { git: false });
  const terms = ["--no-plan", "--deliverable=minutes.md", "--agent", project.agent("echo $$ >> minutes.md")];
  expect((await project.run("Write the minutes", "--profile=office", ...terms)).code).toBe(0);
  expect(project.brief("mission")).toContain("local files and the public web only");
  expect(inRunFolder(project, "final-summary.md")).toContain("minutes.md");
  await project.run("Write them again", ...terms);
  expect(project.state().profile).toBe("coding");
});

test("by hand, finalize harvests the sources", async () => {
  const project = testProject({}, { git: false });
  await project.longrun("init", "Compare the tools", "--profile=research", "--deliverable=report.md");
  project.write({ "report.md": "No proof.\n" });
  expect(await project.longrun("finalize")).toMatchObject({ code: 1, stdout: expect.stringContaining("no source") });
  project.write({ "report.md": "See (https://example.org/tools).\n" });
  expect((await project.longrun("finalize")).code).toBe(0);
  expect(sourcesOf(project)).toEqual([{ url: "https://example.org/tools", kind: "web", usedIn: ["report.md"] }]);
  expect(inRunFolder(project, "COMPLETION.md")).toContain("not opened");
});
