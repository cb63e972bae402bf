/** Review bodies in the forms that Copilot is reported to use. */
export const bodies = {
  /** The current form. `missed` are findings with no thread: `{path, line, body}`. */
  current({ open = 0, missed = [] } = {}) {
    const entry = ({ path, line = 1, body }) =>
      `<details>\n<summary>${body.split("\n")[0]}</summary>\n\n\`${path.replaceAll("/", "/\u200b")}:${line}\`\n\n${body.split("\n").slice(1).join("\n")}\n</details>`;
    const section = `<details>\n<summary><strong>Previously missed (${missed.length})</strong></summary>\n\n${missed.map(entry).join("\n\n")}\n</details>`;
    return [
      "<!-- ccr-overview-v2 -->",
      open > 0 ? "### 🟡 Changes recommended" : "### 🟢 Approval recommended",
      `**Review effort:** Balanced\n**Findings:** ${open || "None"}`,
      ...(missed.length > 0 ? [section] : []),
    ].join("\n\n");
  },
  needsHuman: "<!-- ccr-overview-v2 -->\n\n### 🔵 Needs a closer look\n\nThe locking is subtle.\n\n**0 open findings**",
  error: "Copilot encountered an error and was unable to review this pull request.",
  quota: "Copilot was unable to review this pull request because the user has reached their quota limit.",
  tooLarge: "Copilot wasn't able to review this pull request because it exceeds the maximum number of files (300).",
  noFiles: "Copilot wasn't able to review any files in this pull request.",
};
