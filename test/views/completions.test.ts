import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import which from "which";
import { LONGRUN } from "../support/project.mjs";
import { testProject } from "../support/test-project.js";

const offers = async (project, ...words) => (await project.longrun("complete", "--", ...words)).stdout;

test("commands, subcommands, flags and choices are offered", async () => {
  const project = testProject({}, { git: false });
  expect(await offers(project, "res")).toMatch(/^resume\t/);
  expect(await offers(project, "task", "dr")).toMatch(/^drop\t/);
  expect(await offers(project, "run", "--max-r")).toContain("--max-retries");
  expect(await offers(project, "finalize", "--status", "b")).toMatch(/^blocked/);
  expect(await offers(project, "Add a thing", "--foreg")).toMatch(/^--foreground\t/);
  expect(await project.longrun("complete", "the", "job")).toMatchObject({ code: 2, stdout: "" });
});

function inShell(shell, script) {
  const { env, root } = testProject({ "mission.md": "" }, { git: false });
  symlinkSync(LONGRUN, join(env.PATH.split(":")[0], "longrun"));
  return execFileSync(which.sync(shell), ["-c", script], { cwd: root, env, encoding: "utf8" });
}

test("bash needs no package, runs nothing that was typed, and falls back on files", () => {
  const script = `source <(longrun complete bash); source <(longrun complete bash)
    offer() { COMP_WORDS=(longrun "$@"); COMP_CWORD=$#; _longrun; echo "[\${COMPREPLY[*]}]"; }
    offer finalize --status = b; offer run '$(touch ran)' --det; offer run -f mis; ls; complete -p longrun`;
  expect(inShell("bash", script)).toBe(
    "[blocked]\n[--detach]\n[]\nmission.md\ncomplete -o default -F _longrun longrun\n",
  );
});

test.skipIf(!which.sync("fish", { nothrow: true }) && !process.env.CI)("fish offers commands, values and files", () => {
  const lines = ["rec", "finalize --status=b", "run -f mis"].map((line) => `complete --do-complete 'longrun ${line}'`);
  const offered = inShell("fish", ["longrun complete fish | source", ...lines].join("\n"));
  expect(offered.match(/^\S+/gm)).toEqual(["reconcile", "--status=blocked", "mission.md"]);
});
