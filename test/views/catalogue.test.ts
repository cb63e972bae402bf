import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { expect, test } from "vitest";
import { makeProgram } from "../../src/cli/program.js";
import { en } from "../../src/core/words/en/index.js";

const CATALOGUE = join(import.meta.dirname, "../../src/core/words");

function sourcesOf(language: string): string[] {
  return readdirSync(join(CATALOGUE, language)).map((name) => readFileSync(join(CATALOGUE, language, name), "utf8"));
}

/** What the real parser says against these words. No action runs. */
async function objectionTo(words: string[]): Promise<string | undefined> {
  const disarm = (command: Command): void => {
    command.exitOverride().configureOutput({ writeOut() {}, writeErr() {} });
    command.commands.forEach(disarm);
    if (command.parent) command.action(() => {});
  };
  const program = await makeProgram(undefined);
  // A word that is no command would be taken for a mission.
  if (!program.commands.some((command) => command.name() === words[0])) return `${words[0]} is no command`;
  disarm(program);
  try {
    await program.parseAsync(words, { from: "user" });
    return undefined;
  } catch (error) {
    return error.exitCode === 0 ? undefined : `${words.join(" ")}: ${error.message}`;
  }
}

test.each(["en", "zh"])("no id stands in two parts of the %s catalogue", (language) => {
  const ids = sourcesOf(language).flatMap((source) => source.match(/(?<=^ {2}")[\w.-]+(?=": (?:\(|\w))/gm) ?? []);
  const lines = ids.filter((id) => id in en);
  expect(lines.toSorted()).toEqual(Object.keys(en).toSorted());
});

test.each(["en", "zh"])("every command in the %s catalogue parses", async (language) => {
  const source = sourcesOf(language).join("\n");
  // A field stands for a value, a kind of note, or one of the flags of `resume`.
  const wordOf = (argument: string): string[] => {
    if (argument.startsWith('"')) return [argument.slice(1, -1)];
    return argument.startsWith("...")
      ? []
      : [/flag/i.test(argument) ? "--max-cost" : argument === "kind" ? "progress" : "1"];
  };
  const built = [...source.matchAll(/say\.command\(((?:"[^"]*"|\([^()]*\)|[^()"])*)\)/g)].map(([, list]) => [
    ...list!.match(/"[^"]*"|\.\.\.\([^()]*\)|`[^`]*`|[^\s,][^,]*/g)!.flatMap(wordOf),
    "--run",
    "latest",
  ]);
  const written = [
    ...source.matchAll(
      /(?<=[:：`]\s?)longrun ([a-z](?:[\w:=|/-]|\.\w|\$\{[^{}]*\}| "[^"\n]*"| (?=[\w$-])| \p{Script=Han}+)*)/gu,
    ),
  ].map(
    ([, line]) =>
      line!.replace(/\$\{[^{}]*\}/g, line!.startsWith("note") ? "progress" : "claude").match(/"[^"]*"|\S+/g)!,
  );
  expect(Math.min(built.length, written.length)).toBeGreaterThan(20);
  const distinct = new Map([...built, ...written].map((words) => [words.join(" "), words]));
  const objections = await Promise.all([...distinct.values()].map(objectionTo));
  expect(objections.filter(Boolean)).toEqual([]);
});
