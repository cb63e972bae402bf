import { onTestFinished } from "vitest";
import { makeProject } from "./project.mjs";

export { CALCULATOR, isAlive, until } from "./project.mjs";

/** A project that is removed when the test ends. */
export function testProject(files?, options?) {
  const project = makeProject(files, options);
  onTestFinished(() => project.remove());
  return project;
}

/** A task file in which each task must create the file `ID.txt`. */
export function fileTasks(...ids) {
  return { tasks: ids.map((id) => ({ id, title: `Create ${id}.txt`, checks: [`test -s ${id}.txt`] })) };
}

/** What an honest worker does for one of `fileTasks`. */
export const CREATE_FILE = 'echo "$LONGRUN_TASK_ID" > "$LONGRUN_TASK_ID.txt"';
