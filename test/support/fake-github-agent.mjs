// A scripted agent for reviews: `node fake-github-agent.mjs SCRIPT.json`, with its prompt in the file $BRIEF.
// The script is `{mission?, recap?, findings: [{about, verdict, reason, change?, rest?, does?}]}`. A finding is known
// by the words `about`; `mission` and `does` are shell commands.
import { execSync } from "node:child_process";
import { readFileSync } from "node:fs";

const { mission, recap, findings = [] } = JSON.parse(readFileSync(process.argv[2], "utf8"));
const brief = readFileSync(process.env.BRIEF, "utf8");
const task = process.env.LONGRUN_TASK_ID;
const ruleFor = (text) => findings.find(({ about }) => text.includes(about));

if (task === "triage") {
  const asked = [...brief.matchAll(/^=====\w+ Finding (\d+),(.*?)(?=^=====)/gms)];
  console.log(JSON.stringify({ findings: asked.map(([, finding, text]) => ({ finding, ...ruleFor(text) })) }));
} else if (task === "recap") console.log(JSON.stringify(recap));
else {
  const command = task === "mission" ? mission : ruleFor(/^# Your task.*?^# /ms.exec(brief)[0]).does;
  execSync(command, { stdio: "inherit" });
}
