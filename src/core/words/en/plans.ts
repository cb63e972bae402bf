import type { Words } from "../schema.js";
import { counted, type Lines } from "../speaker.js";

type Path = { path: string };
type Key = { key: string };

const TOO_DEEP = "The values are nested too deeply. Use fewer levels.";
const JSON_FIXES: Record<string, string> = {
  CommaExpected: "Add the missing comma before this point.",
  ColonExpected: "Add a colon after the key.",
  CloseBraceExpected: "Add the missing }.",
  CloseBracketExpected: "Add the missing ].",
  ValueExpected: "Add the missing value.",
  EndOfFileExpected: "Remove what follows the last bracket.",
  UnexpectedEndOfString: "Close the string on this line.",
  UnexpectedEndOfComment: "Close the comment with */.",
  InvalidEscapeCharacter: "Write a backslash as \\\\.",
  InvalidCharacter: "Write a tab inside a string as \\t.",
};
const YAML_FIXES: Record<string, string> = {
  RESOURCE_EXHAUSTION: TOO_DEEP,
  TAB_AS_INDENT: "Indent with spaces.",
  MULTIPLE_DOCS: "Remove the --- line, so that the file is one document.",
};

export const plans = {
  "task-file.problem": ({ place, problem }: { place: string; problem: Words }, say) => `${place}: ${say.text(problem)}`,
  "task-file.problem-at-line": ({ lineNumber, problem }: { lineNumber: number; problem: Words }, say) =>
    `Line ${lineNumber}: ${say.text(problem)}`,
  "task-file.problem-in-plan": ({ problem }: { problem: Words }, say) => `The plan: ${say.text(problem)}`,
  "task-file.problem-in-task": ({ number, problem }: { number: number; problem: Words }, say) =>
    `Task ${number}: ${say.text(problem)}`,

  "task-file.no-such-path": ({ path }: Path) => `${path} does not exist. Check the path.`,
  "task-file.not-a-file": ({ path }: Path) => `${path} is not a file. Give the path of a file.`,
  "task-file.unreadable": ({ path, cause }: Path & { cause: string }) =>
    `${path} cannot be read (${cause}). Check the path and its permissions.`,
  "task-file.too-large": ({ path }: Path) => `${path} is larger than the limit of 5 MB. Split it into smaller files.`,
  "task-file.not-utf8": () => "This is not UTF-8 text. Save the file as UTF-8.",

  "task-file.bad-json": ({ fault }: { fault: string }) =>
    `This is not valid JSON. ${JSON_FIXES[fault] ?? 'Write keys and text in straight double quotes ("…").'}`,
  "task-file.bad-yaml": ({ fault, said }: { fault: string; said: string }) =>
    `This is not valid YAML (${said}). ${YAML_FIXES[fault] ?? "Check the indentation, and put text that holds a colon in quotes."}`,
  "task-file.code-block": () => "This is a Markdown code block. Remove its two ``` lines.",
  "task-file.too-deep": () => TOO_DEEP,
  "task-file.too-many-aliases": () => "The aliases repeat more than 5 MB of text. Use fewer aliases.",
  "task-file.no-anchor": ({ alias }: { alias: string }) => `${alias} names no anchor. If it is text, put it in quotes.`,
  "task-file.repeated-key": ({ key }: Key) => `The key ${key} appears twice. Keep only one.`,
  "task-file.unknown-key": ({ key }: Key) => `The key ${key} is unknown. Correct its spelling or remove it.`,
  "task-file.misspelt-key": ({ key, meant }: Key & { meant: string }) =>
    `The key ${key} is unknown. Write "${meant}", or give it another name.`,
  "task-file.missing-key": ({ key }: Key) => `${key || "The content"} is missing. Add it.`,
  "task-file.bad-value": ({ key, reason }: Key & { reason: Words }, say) =>
    `${key || "The content"} is not valid: ${say.text(reason)}. Correct the value.`,
  "task-file.needs-quotes": ({ problem }: { problem: Words }, say) =>
    `${say.text(problem)} Text that holds a colon needs quotes.`,

  "task-file.no-tasks-in-data": () => 'There are no tasks. Write them as {"tasks": [{"title": "…"}]}.',
  "task-file.no-tasks-in-markdown": () =>
    'There are no tasks. Write each as a line "- [ ] What to do", or under a heading "## Task 1: What to do".',
  "task-file.too-many-tasks": ({ count }: { count: number }) =>
    `There are ${count} tasks, and the limit is 5,000. Split them over several runs.`,
  "task-file.not-a-list": ({ key }: Key) => `${key} is not a list. Write it as [{"title": "…"}].`,
  "task-file.not-a-task": ({ number }: { number: number }) =>
    `Task ${number} is neither text nor an object. Write it as {"title": "…"}.`,
  "task-file.stray-checks": () => "These checks belong to no task. Move them into a task, or pass them with --check.",
  "task-file.check-without-backticks": ({ check }: { check: string }) =>
    `The check ${check} is not a command in backticks. Write it as \`COMMAND\`, or remove the word "check".`,
  "task-file.repeated-id": ({ id }: { id: string }) => `Two tasks have the id "${id}". Give each task its own id.`,
  "task-file.unknown-dependency": ({ id, unknown, known }: { id: string; unknown: string; known: string }) =>
    `Task "${id}" depends on "${unknown}", which is unknown. Remove it or name one of: ${known}.`,
  "task-file.cycle": ({ cycle }: { cycle: string }) => `The dependencies form a cycle: ${cycle}. Remove one of them.`,

  "task-file.optional.star": () => "its box is marked with *",
  "task-file.optional.heading": ({ heading }: { heading: string }) => `it is under the heading ${heading}`,
  "task-file.optional.status": ({ status }: { status: string }) => `its status is ${status}`,

  "task-file.not-taken-heading": () => "Not taken from the task file:",
  "task-file.not-taken": ({ lineNumber, text, why }: { lineNumber: number; text: string; why: Words }, say) =>
    `Line ${lineNumber}, ${text}: ${say.text(why)}`,
  "task-file.why.no-box": () => 'It is not a list item with a box. To make it a task, start it with "- [ ]".',
  "task-file.why.empty-heading": () =>
    'This heading has no task under it. To add one, write a line "- [ ] What to do".',
  "task-file.why.hidden": () => "It is inside a code block or a comment. If it is a task, close the block above it.",
  "task-file.why.run-criterion": () => "It is a criterion for the whole run, so every task is told about it.",
  "task-file.why.task-criterion": ({ id }: { id: string }) => `It is a criterion, so it was given to task ${id}.`,
  "task-file.why.no-command": () =>
    "The worker reads this check, but LongRun does not run it. To have it run, write only a command in backticks.",
  "task-file.why.unknown-dependency": ({ id }: { id: string }) =>
    `It depends on ${id}, which is not a task in this file. The task will run without waiting for that.`,
  "task-file.why.epic": () => "It is an epic. The issues under it are run, and it is left open for you to close.",
  "task-file.why.other-list": ({ count, taken }: { count: number; taken: string }) =>
    `It holds ${counted(count, "open task")}, but only "${taken}" is run. To run them, put them in a file of their own.`,

  "task-file.nothing-to-import": ({ path }: Path) =>
    `${path} holds nothing to import. Name a folder with .copilot-mission-control/, .copilot-task/, or PROJECT.md and CHANGELOG.md.`,
  "task-file.no-run-to-import": ({ path }: Path) =>
    `${path} holds no run with a status.json. Name a folder that holds one.`,
  "task-file.bad-source-line": ({ place }: { place: string }) =>
    `${place}: This is not a JSON object with a "url". Repair or remove the line.`,
} satisfies Lines;
