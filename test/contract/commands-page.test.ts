import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { EXIT } from "../../src/core/errors.js";
import { Options } from "../../src/core/options.js";
import { flagOf, Settings } from "../../src/core/settings.js";
import { parseSettings } from "../../src/commands/run/options.js";
import { idleProgram, isGroup, variablesInSource } from "./program.js";
import { objections } from "./schemas.js";

const PAGE = readFileSync("docs/commands.md", "utf8");
/** These pass between LongRun's own processes. No user sets or reads them. */
const INTERNAL = /^LONGRUN_(CHANNEL|SANDBOX|SHIM|TEST_\w+)$/;
const codeIn = (text) => [...text.matchAll(/`(.+?)`/g)].map(([, code]) => code);

/** The cells of each table row under a heading. */
function rowsOf(heading) {
  const section = PAGE.split(/^#+ /m).find((one) => one.startsWith(heading))!;
  return section.match(/^\|.*/gm)!.map((row) => row.split("|").slice(1, -1));
}

test("it has every command, with its arguments, and every alias", async () => {
  const usages = [...(await idleProgram()).commands].flatMap(([name, command]) =>
    isGroup(command)
      ? []
      : `${name} ${command.usage().replace(/\[options\]|\[command\]/g, "")}`.trim().replace(/ +/g, " "),
  );
  expect(rowsOf("Commands").flatMap(([cell]) => codeIn(cell))).toEqual(usages);
  expect(codeIn(PAGE)).toEqual(
    expect.arrayContaining(Object.keys(JSON.parse(readFileSync("package.json", "utf8")).bin)),
  );
});

test("it has every option of run, and the page and the help give the real defaults", async () => {
  const { options } = (await idleProgram()).commands.get("run");
  const rows = rowsOf("Options of");
  const flags = options.flatMap(({ short, long }) => (long === "--json" ? [] : [short ?? [], long].flat()));
  expect(rows.flatMap(([cell]) => codeIn(cell)).toSorted()).toEqual(flags.toSorted());
  const repeated = options.filter(({ parseArg }) => parseArg).map(({ long }) => long);
  expect(rows.flatMap(([cell]) => (cell.includes("+") ? codeIn(cell) : [])).toSorted()).toEqual(repeated.toSorted());

  const defaults = Options.parse({});
  for (const name of Object.keys(Settings.shape)) {
    const [written] = codeIn(rows.find(([cell]) => codeIn(cell).includes(flagOf(name)))?.[1] ?? "");
    const isEmpty = typeof defaults[name] === "boolean" || defaults[name]?.length === 0;
    expect(written && parseSettings({ [name]: written })[name], name).toEqual(isEmpty ? undefined : defaults[name]);
    if (written) expect(options.find(({ long }) => long === flagOf(name)).description).toContain(written);
  }
});

test("it has every variable and exit code, and a valid configuration", () => {
  expect(
    rowsOf("Environment")
      .flatMap(([cell]) => codeIn(cell))
      .toSorted(),
  ).toEqual(variablesInSource().filter((name) => !INTERNAL.test(name)));
  expect(
    rowsOf("Exit codes")
      .slice(2)
      .map(([cell]) => Number(cell)),
  ).toEqual(Object.values(EXIT));
  const config = JSON.parse(/```json\n(.*?)```/s.exec(PAGE)![1]);
  expect(objections("config", config)).toEqual([]);
  expect(parseSettings(config)).toMatchObject({ agents: ["copilot", "claude"] });
});
