import type { Words } from "../schema.js";
import type { Lines } from "../speaker.js";

export const receipts = {
  "repeat.setup-failed": ({ output }: { output: string }) =>
    `The setup command failed here. Put that right first.\n${output}`,
  "repeat.originals-missing": ({ files, commit }: { files: string[]; commit?: string }, say) =>
    `${say.list(files)}: the form before the run is not here. ${commit ? `Use a clone that has commit ${commit} (in a shallow one: git fetch --unshallow), or the run's own workspace.` : "Repeat the receipt in the run's own workspace."}`,
  "repeat.forced": () => "Completion was forced.",
  "repeat.not-done": ({ tasks }: { tasks: string[] }, say) => `Not done: ${say.list(tasks, 10)}.`,
  "repeat.no-way-back": () => "The listed changes do not lead back to the start.",
  "repeat.only-task-file": ({ file }: { file: string }) =>
    `Only the task file, ${file}, differs from the tree that is named.`,
  "repeat.other-tree": ({ files, found }: { files: string[]; found: string }, say) =>
    `The tree is not the one that the receipt names: ${files.length > 0 ? `it differs in ${say.list(files, 10)}` : `it is ${found}`}.`,
  "repeat.uncommitted": ({ files }: { files: string[] }, say) =>
    `Uncommitted when the run began: ${say.list(files, 10)}.`,
  "repeat.no-start-commit": () => "No starting commit is here, so the receipt alone says how the files began.",
  "repeat.allowed": ({ files }: { files: string[] }, say) =>
    `The user allowed, approved or made the edits of these files, so the guard spares them: ${say.list(files, 10)}.`,
  "repeat.not-repeated": ({ name }: { name: string; passed?: boolean }) =>
    `\`${name}\` is outside the code, and was not repeated.`,
  "repeat.hidden": ({ passed }: { name: string; passed?: boolean }) =>
    `The hidden tests ${passed ? "passed" : "failed"} in the run. They are not in the code, and were not repeated.`,
  "repeat.fails": ({ failure, isOld }: { failure: Words; isOld: boolean }, say) =>
    `${say.text(failure)}${isOld ? ", as it did before the run" : ""}.`,
  "repeat.differs-late": ({ name, passes }: { name: string; passes: boolean }) =>
    `\`${name}\` ${passes ? "failed" : "passed"} when its task was added to the run, and ${passes ? "passes" : "fails"} on the starting files.`,
  "repeat.differs": ({ name, passes }: { name: string; passes: boolean }) =>
    `The receipt says that \`${name}\` ${passes ? "failed" : "passed"} before the run; here it ${passes ? "passes" : "fails"} on those files.`,
  "repeat.tested": ({ task, tests }: { task: string; tests: string[] }, say) =>
    `The tests of ${task} fail on the starting code, and pass now: ${say.list(tests, 10)}.`,
  "repeat.not-tested": ({ task }: { task: string }) =>
    `The receipt says that ${task} is tested, but its tests were not seen to fail on the starting code and pass now.`,
} satisfies Lines;
