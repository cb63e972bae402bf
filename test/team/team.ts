import { readFileSync } from "node:fs";
import { join } from "node:path";

export const APPROVE = `echo '{"approved": true, "issues": []}'`;

/** A judge that scores tasks by this script, and approves of the whole. */
export const judgeOf = (project, script) =>
  project.agent(`if [ $LONGRUN_ROLE = final-judge ]; then ${APPROVE}; exit; fi\n${script}`);

/** Who had a session, in order. */
export const rolesOf = (project) =>
  project
    .journal()
    .flatMap(({ type, role }) => (type === "session.started" ? role : []))
    .join(" ");

export const inRunFolder = (project, name) => readFileSync(join(project.runDir(), name), "utf8");
