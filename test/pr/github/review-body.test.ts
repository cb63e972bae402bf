import fc from "fast-check";
import { expect, test } from "vitest";
import { classifyReview } from "../../../src/pr/github/review-body.js";
import { bodies } from "../../support/fake-github-reviews.mjs";
import { fuzzing } from "../../support/fuzzing.mjs";

const older = (ending) =>
  `## Pull request overview\n\nCopilot reviewed 3 out of 3 changed files in this pull request and ${ending}.`;
const green = (rest) => `<!-- ccr-overview-v2 -->\n\n### 🟢 Approval recommended\n\nAll is well.\n\n${rest}`;
const details = (title, inside) => `\n\n<details>\n<summary>${title}</summary>\n\n${inside}\n</details>`;
const CLEAN = bodies.current();
const ENTRIES = "**src/a.ts:4**\n* Close `</details>` here.\n```\n**src/z.ts:9**\n```\n**my docs/b.md:7**\n* A typo.";
const PARSED = [
  { path: "src/a.ts", line: 4, text: "Close `</details>` here.\n```\n**src/z.ts:9**\n```" },
  { path: "my docs/b.md", line: 7, text: "A typo." },
];

const CASES = [
  ["clean", older("generated no new comments")],
  ["clean", older("generated no comments") + details("Files not reviewed (1)", "* **a.svg**")],
  ["clean", CLEAN],
  ["clean", green("**0 open findings**") + details("<strong>Resolved since last review (2)</strong>", "- One\n- Two")],
  ["clean", green("**No open issues**")],
  ["clean", green("**No open issues** 🎉") + details("<strong>1 resolved since last review</strong>", "- One")],
  ["clean", green("It closes 2 open issues, and the bot generated 3 comments.\n\n**Findings:** None")],
  ["clean", green(details("Review details", "- **Comments generated:** 0 new"))],
  ["clean", `### ✅ Ready to approve${details("Review details", "- **Comments generated:** 0")}`],
  ["clean", `> [!NOTE]\n> Copilot was unable to run some tools.\n\n${CLEAN}`],
  ["findings", older("generated 1 comment")],
  ["findings", bodies.current({ open: 2 })],
  ["findings", green(details("<strong>1 open finding</strong>", "- [Close it](#discussion_r1)"))],
  ["findings", CLEAN + details("<strong>Open (3)</strong>", "- Earlier ones")],
  ["findings", `### 🔵 Needs a closer look${details("2 open issues", "- One")}`],
  ["needs-human", bodies.needsHuman],
  ["needs-human", "### 🟡 Not ready to approve\n\n- **Comments generated:** 0 new"],
  ["failed", bodies.error],
  ["unknown", ""],
  ["unknown", "Looks good to me, no comments."],
  ["unknown", green("")],
  ["unknown", "**Findings:** None"],
  ["unknown", "### 🔴 Blocked\n\n**Findings:** None"],
  ["unknown", CLEAN + details("Smaller points (2)", "- One\n- Two")],
  ["unknown", CLEAN + details("<strong>2 smaller points</strong>", "- One\n- Two")],
  ["unknown", green("**No open issues** but one")],
];

test.each(CASES)("%s: %j", (verdict, body) => {
  expect(classifyReview(body, 0)).toMatchObject({ verdict, bodyFindings: [] });
  expect(classifyReview(body.replaceAll("\n", "\r\n"), 0).verdict).toBe(verdict);
  expect(classifyReview(body, 1).verdict).toBe("findings");
});

test.each([
  ["error", bodies.error],
  ["quota", bodies.quota],
  ["too-large", bodies.tooLarge],
  ["no-files", bodies.noFiles.replace("'", "’")],
  ["no-files", older("generated no comments").replace("3 out", "0 out")],
  ["no-files", green(details("Review details", "- **Files reviewed:** 0/3\n- **Comments generated:** 0 new"))],
  ["other", "Copilot was unable to review this pull request for a new reason."],
])("a failure of kind %s", (failure, body) => {
  expect(classifyReview(body, 0)).toMatchObject({ verdict: "failed", failure });
});

test.each([
  older("generated no new comments") + details("Suppressed comments (2)", ENTRIES),
  older("generated no comments") + details("Comments suppressed due to low confidence (2)", ENTRIES),
  older("generated no comments") + details("Suppressed comments (2)", `**Previously missed (1)**\n\n${ENTRIES}`),
  green(details("Review details", `### Suppressed comments (2)\n\n${ENTRIES}\n\n- **Comments generated:** 0 new`)),
])("reads suppressed comments in %j", (body) => {
  expect(classifyReview(body, 0)).toEqual({ verdict: "findings", failure: null, bodyFindings: PARSED });
});

test.each(["Previously missed (2)", "2 previously missed issues"])("reads %j, beside no findings", (title) => {
  const missed = [
    { path: "src/a.ts", line: 4, body: "A leak\nSee `b.ts:9`, and keep `<summary>`." },
    { path: "src/b.ts", line: 5, body: "A race" },
  ];
  const body = bodies.current({ missed }).replace("Previously missed (2)", title);
  expect(classifyReview(body + details("What changed in this PR", "Much."), 0).bodyFindings).toEqual([
    { path: "src/a.ts", line: 4, text: "A leak\n\nSee `b.ts:9`, and keep `<summary>`." },
    { path: "src/b.ts", line: 5, text: "A race" },
  ]);
});

test("keeps a section whole when its entries cannot be told apart", () => {
  const { bodyFindings } = classifyReview(CLEAN + details("Previously missed (2)", "- One\n- Two"), 0);
  expect(bodyFindings).toEqual([{ path: null, line: null, text: "- One\n- Two" }]);
});

const fuzz = fuzzing(200);
const anyBody = fc.constantFrom(
  ...CASES.map(([, body]) => body),
  bodies.quota,
  details("Suppressed comments (2)", ENTRIES),
);
const fragment = fc.constantFrom(
  "`",
  "```\n",
  "\n",
  "\n\n",
  "> ",
  "<details>",
  "</details>",
  "<summary>",
  "<code>",
  "**",
  "    ",
);
const noise = fc.array(fc.oneof(fragment, fc.string({ unit: "binary" }))).map((parts) => parts.join(""));

test("a quoted marker changes nothing", () => {
  const quotations = [
    (text) => `~~~~\n${text}\n~~~~`,
    (text) => text.replace(/^/gm, "> "),
    (text) => `It says \`${text.replace(/[\n`]/g, " ")} \`.`,
  ];
  const property = fc.property(anyBody, anyBody, fc.constantFrom(...quotations), (body, quoted, quote) => {
    const expected = classifyReview(body, 0);
    expect(classifyReview(`${quote(quoted)}\n\n${body}`, 0)).toEqual(expected);
    expect(classifyReview(`${body}\n\n${quote(quoted)}`, 0)).toEqual(expected);
  });
  fc.assert(property, fuzz);
});

test("noise is never clean, and hides no finding", () => {
  const property = fc.property(noise, (text) => {
    expect(classifyReview(text, 0).verdict).toBe("unknown");
    const { verdict, bodyFindings } = classifyReview(CLEAN + details("Previously missed (1)", text), 0);
    expect([verdict, bodyFindings.length]).toEqual(["findings", 1]);
  });
  fc.assert(property, fuzz);
});
