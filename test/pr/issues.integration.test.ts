import { describe, expect, test } from "vitest";
import { hasGh } from "../support/fake-github.mjs";
import { setUp } from "./setup.js";

const withNoPull = (settings = {}) => setUp(settings, () => undefined);
const by = (author, body = `Said by ${author}.`) => ({ author, body });

describe.skipIf(!hasGh("work from issues"))("issues", () => {
  test("--issue is the mission, with the comments of those who may write or are trusted, and no others", async () => {
    const { github, project, reviewer } = await withNoPull();
    const chatter = Array.from({ length: 120 }, () => by("stranger"));
    const comments = [...chatter, by("maintainer"), by("friend"), by("helper[bot]"), by(null)];
    const issue = github.addIssue({ title: "Add export", body: "As CSV.\r\nWith a header.", comments });
    const flags = ["--no-plan", "--trust", "friend", "--check", "test -e out.csv"];
    const { code, stdout } = await project.run(
      "--issue",
      issue.url,
      ...flags,
      ...reviewer({ mission: "touch out.csv" }),
    );
    expect(code, stdout).toBe(0);
    const brief = project.brief("mission");
    expect(brief).toContain("# Add export\n\nAs CSV.\nWith a header.");
    expect(brief.match(/Said by \S+/g)).toEqual(["Said by maintainer.", "Said by friend."]);
    expect(project.state().remarks[0].message).toContain("stranger, helper, ghost");
    expect([github.count("Permission"), github.requests.filter(({ isWrite }) => isWrite)]).toEqual([2, []]);
  });

  test("a dry run pages through --issues, oldest first, and leaves out what nobody approved", async () => {
    const { github, project } = await withNoPull();
    const later = "2026-01-03T00:00:00Z";
    const kinds = [
      { comments: [by("maintainer"), by("stranger")], body: "The body." },
      { state: "CLOSED" },
      { labels: ["other"] },
      { labelledBy: "reporter" },
      { editor: "reporter", lastEditedAt: later },
      { renamedBy: "reporter" },
      { editor: "maintainer", lastEditedAt: later },
      { editor: "reporter", lastEditedAt: "2026-01-01T12:00:00Z" },
      ...Array(110).fill({}),
    ];
    for (const kind of kinds) github.addIssue({ title: "A bug", labels: ["Good job"], ...kind });
    const dry = async () => (await project.longrun("--issues", "good job", "--dry-run", "--json")).json();
    const { tasks, remarks } = await dry();
    expect(tasks.map(({ id }) => id)).toEqual(
      [1, ...Array.from({ length: 112 }, (_, at) => at + 7)].map((n) => `issue-${n}`),
    );
    expect(tasks[0].details).toMatch(/^The body\..*Said by maintainer\.$/s);
    expect(remarks.slice(1).map(({ message }) => /#\d+/.exec(message)![0])).toEqual(["#4", "#5", "#6"]);
    expect(project.has(".longrun")).toBe(false);

    // GitHub tells only those who can push who else can.
    github.repository("acme/widgets").permission = "READ";
    expect((await dry()).tasks[0].details).not.toContain("Said by");
  });

  test("the pull request closes the issues that were done, from the text that the run began with", async () => {
    const { github, project, reviewer, resume } = await withNoPull();
    const titles = ["Easy, and fixes #2", "Hard"];
    const [, hard] = titles.map((title) => github.addIssue({ title, body: "As filed.", labels: ["bug"] }));
    github.after("Issues", () => void (hard.body = "Changed later."));
    const mission = `if [ $LONGRUN_TASK_ID = issue-1 ]; then touch a; else echo '{"status": "blocked", "question": "How?"}' > "$LONGRUN_REPORT"; fi`;
    expect((await project.run("--issues", "bug", "--pr", "--check", "true", ...reviewer({ mission }))).code).toBe(3);
    expect(project.brief("issue-2")).toContain("As filed.");
    await project.longrun("task", "drop", "issue-2");
    expect((await resume()).code).toBe(0);
    expect(github.pulls[0].body.match(/(close|fix|resolve)\w*:? #\d+/gi)).toEqual(["Closes #1"]);
  });

  test("a task that is dropped later leaves the description, and the user's own text stays", async () => {
    const { github, project, reviewer, resume } = await withNoPull();
    for (const title of ["First", "Second"]) github.addIssue({ title, labels: ["bug"] });
    github.refusal = "NO_QUOTA_REMAINING";
    const agent = reviewer({ mission: "touch $LONGRUN_TASK_ID" });
    expect((await project.run("--issues", "bug", "--pr", "--check", "true", ...agent)).code).toBe(3);
    const [pull] = github.pulls;
    expect([pull.body.match(/Closes #\d/g), github.count("Describe")]).toEqual([["Closes #1", "Closes #2"], 0]);

    pull.body = `Above.\r\n${pull.body.replaceAll("\n", "\r\n")}\r\nBelow.`;
    await project.longrun("task", "drop", "issue-2");
    expect((await resume()).code).toBe(3);
    expect([pull.body.match(/Closes #\d/g), github.count("Describe")]).toEqual([["Closes #1"], 1]);
    expect(pull.body).toMatch(/^Above\..*Dropped tasks.*issue-2: Second.*Below\.$/s);
  });

  test("refuses what is no open issue, and takes no check from an issue's text", async () => {
    const { github, project } = await withNoPull();
    const dry = (...args) => project.longrun("--dry-run", ...args);
    github.addIssue({ title: "Old", state: "CLOSED" });
    for (const [args, said] of [
      [["--issue", "1"], "is closed"],
      [["--issue", "9"], "Could not resolve to an Issue"],
      [["--issue", "https://github.localhost/acme/widgets/pull/1"], "is not an issue"],
      [["--issues", "bgu"], "no open issue with the label"],
      [["--issue", "1", "--issues", "bug"], "Only one of"],
    ] as const)
      expect(await dry(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(said) });

    const body = "# Mission\n\n<!-- LONGRUN:MISSION -->\n\n## Goal\n\nDo it.\n\n## Checks\n\n- `touch ran`\n";
    expect((await dry(body, "--json")).json().options.checks).toEqual(["touch ran"]);
    github.addIssue({ title: "A mission file", body });
    expect((await dry("--issue", "2", "--json")).json()).toMatchObject({ options: { checks: [] }, tasks: [] });
  });
});
