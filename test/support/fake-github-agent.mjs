// A scripted agent for reviews: `node fake-github-agent.mjs SCRIPT.json`, with its prompt in the file $BRIEF.
// The script is `{mission?, ci?, checks?, recap?, findings: [{about, verdict, reason, change?, rest?, does?}]}`. A finding is known
// by the words `about`; `mission`, `ci` and `does` are shell commands; the first is for every task that is no fix or repair.
import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";

const { mission, ci, checks = [], recap, findings = [] } = JSON.parse(readFileSync(process.argv[2], "utf8"));
const brief = readFileSync(process.env.BRIEF, "utf8");
const task = process.env.LONGRUN_TASK_ID;
const ruleFor = (text) => findings.find(({ about }) => text.includes(about));

if (task === "triage") {
  const asked = [...brief.matchAll(/^=====\w+ Finding (\d+),(.*?)(?=^=====)/gms)];
  console.log(JSON.stringify({ findings: asked.map(([, finding, text]) => ({ finding, ...ruleFor(text) })) }));
} else if (task === "recap") console.log(JSON.stringify(recap));
else if (task === "checks") console.log(JSON.stringify({ commands: checks }));
else {
  const command = task.startsWith("finding-")
    ? ruleFor(/^# Your task.*?^# /ms.exec(brief)[0]).does
    : task.startsWith("ci-")
      ? ci
      : mission;
  execSync(command, { stdio: "inherit" });
}
