import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { toString } from "mdast-util-to-string";
import { describe, expect, test } from "vitest";
import { settingsOf } from "../../src/cli/run-options.js";
import { parseSettings } from "../../src/commands/run/options.js";
import { blocksOf, commandsIn, nodesOf, PAGES } from "./manual.js";
import { idleProgram } from "./program.js";

/** A sentence may name a command without all that it needs. */
const UNFINISHED = /^commander\.(missingArgument|optionMissingArgument|missingMandatoryOptionValue|help)$/;

const callsIn = (script) =>
  commandsIn(script).flatMap((words) => {
    const [program = "", ...args] = words.slice(words.findIndex((word) => !/^(\w+=|(do|then|npx)$)/.test(word)));
    if (/^(copilot-)?longrun$/.test(program)) return [args];
    return /^longrun-[a-z]+$/.test(program) && args.length > 0 ? [[program.slice(8), ...args]] : [];
  });

/** What the real parser has against a command line. In a sentence, a word in capitals stands for any value. */
async function problemWith(args: string[], isWhole: boolean) {
  const { program, called } = await idleProgram();
  const isPlaceholder = (value) => !isWhole && /^[A-Z_:|…[\]]+$/.test(String(value));
  try {
    await program.parseAsync(args, { from: "user" });
    const [command] = called;
    const [word = ""] = command.args;
    if (command.name() === "run" && args[0] !== "run" && /^[a-z-]+$/.test(word)) return `${word} is no command`;
    if (command.name() === "pr" && /^[a-z-]+$/.test(word)) return `pr ${word} is no command`;
    parseSettings(Object.fromEntries(Object.entries(settingsOf(command)).filter(([, one]) => !isPlaceholder(one))));
  } catch ({ code, exitCode, message }: any) {
    const isChoice = code === "commander.invalidArgument" && isPlaceholder(/'([^']*)' is invalid/.exec(message)?.[1]);
    if (exitCode !== 0 && !isChoice && (isWhole || !UNFINISHED.test(code))) return message;
  }
  return undefined;
}

test.each(["statsu", "status --wach", "task finish a", "pr stauts", "run --max-time soon", "note rumour x", "rewind"])(
  "a page could not say: longrun %s",
  async (line) => expect(await problemWith(callsIn(`cd x && longrun ${line}`)[0], true)).toBeDefined(),
);

/** As GitHub makes them. */
const anchorsOf = (page) =>
  nodesOf(page, "heading").map((heading) =>
    toString(heading)
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );

describe.each(PAGES)("%s", (page) => {
  test("names real commands and flags", async () => {
    const inline = nodesOf(page, "inlineCode").map(({ value }) => value.replaceAll("\n", " ").replaceAll("\\|", "|"));
    for (const [scripts, isWhole] of [
      [blocksOf(page), true],
      [inline, false],
    ] as const) {
      for (const args of scripts.filter((script) => script.includes("longrun")).flatMap(callsIn))
        expect.soft(await problemWith(args, isWhole), `longrun ${args.join(" ")}`).toBeUndefined();
    }
  });

  test("links to files and headings that exist", () => {
    const links = nodesOf(page, "link", "image", "definition").filter(({ url }) => !/^\w+:/.test(url));
    const broken = links.filter(({ url }) => {
      const [path, anchor] = decodeURI(url).split("#");
      const target = path ? join(dirname(page), path) : page;
      return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
    });
    expect(broken.map(({ url }) => url)).toEqual([]);
  });
});

test("every message that docs/messages.md quotes is in the English catalogue", () => {
  const folder = "src/core/words/en";
  const catalogue = readdirSync(folder).map((file) => readFileSync(join(folder, file), "utf8"));
  const firstCells = readFileSync("docs/messages.md", "utf8").match(/^\| `.*?\|/gm)!;
  const quotes = firstCells.flatMap((cell) => [...cell.matchAll(/`(.+?)`/g)].map(([, quote]) => quote));
  expect(quotes.filter((quote) => !catalogue.some((text) => text.includes(quote)))).toEqual([]);
});
