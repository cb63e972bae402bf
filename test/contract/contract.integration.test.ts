import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Report } from "../../src/roles/worker-report.js";
import { EXIT } from "../../src/core/errors.js";
import { connect } from "../mcp/client.js";
import { hasGh } from "../support/fake-github.mjs";
import { testProject } from "../support/test-project.js";
import { idleProgram, isGroup, variablesInSource } from "./program.js";
import { repliesByHand, repliesFromGitHub, repliesWithAgents } from "./replies.js";
import { SCHEMAS, schemaOf } from "./schemas.js";

const FILE = "test/contract/contract.txt";
const text = (path) => readFileSync(path, "utf8");
const matches = (pattern, within: string) => [...within.matchAll(pattern)].map((match) => match[1]);
const listed = (promises) =>
  Object.entries<string[]>(promises).flatMap(([subject, names]) => names.map((name) => `${subject}: ${name}`));

/** Holds one section of the file against the product. With EXTEND_CONTRACT set it adds what is new, and never removes. */
function hold(section: string, found: Record<string, string[]>) {
  const [, before, body, after] = new RegExp(`^(.*?## ${section}\n)(.*?)(\n## .*)?$`, "s").exec(text(FILE))!;
  const entries = body.split(/\n(?! )/).filter((entry) => entry.trim() !== "");
  const promised = Object.fromEntries(
    entries.map((entry) => entry.split(/:\s/)).map(([subject, names]) => [subject, names.trim().split(/\s+/)]),
  );
  // An argument that has become optional keeps the promise of the required one.
  for (const [subject, names] of Object.entries<string[]>(promised))
    found[subject]?.push(
      ...names.filter((name) => /=</.test(name) && found[subject].includes(name.replace(/<(.*)>/, "[$1]"))),
    );
  const [was, is] = [promised, found].map((promises) => new Set(listed(promises)));
  const gone = [...was].filter((one) => !is.has(one));
  expect(gone, `These are promised for good in ${FILE}. Put them back; a new name may stand beside one`).toEqual([]);
  const added = [...is].filter((one) => !was.has(one));
  if (!process.env.EXTEND_CONTRACT) {
    const advice = `If these are to be promised for good, extend ${FILE}: EXTEND_CONTRACT=1 npx vitest run --mode all contract.integration`;
    return expect(added, advice).toEqual([]);
  }
  const lines = Object.entries(found).map(([subject, names]) => `${subject}: ${[...new Set(names)].join(" ")}`);
  const wrapped = lines.map((line) => line.match(/\S.{0,115}(?= |$)|\S+/g)!.join("\n    "));
  writeFileSync(FILE, `${before}${wrapped.join("\n")}\n${after ?? ""}`);
}

/** Each object's fields (with ? if it may be left out), and each field's choices. */
function fieldsIn(schema, path: string, found = {}) {
  const add = (names) => names.length > 0 && (found[path] = [...(found[path] ?? []), ...names]);
  add(schema.enum ?? ("const" in schema ? [String(schema.const)] : []));
  const properties = Object.entries(schema.properties ?? {});
  add(properties.map(([name]) => (schema.required?.includes(name) ? name : `${name}?`)));
  for (const [name, field] of properties) fieldsIn(field, `${path}.${name}`, found);
  for (const one of schema.anyOf ?? schema.oneOf ?? []) fieldsIn(one, path, found);
  if (schema.items) fieldsIn(schema.items, `${path}[]`, found);
  return found;
}

test("commands, their arguments in order, and their flags", async () => {
  const { program, commands } = await idleProgram();
  const found = {};
  for (const [name, command] of [["longrun", program], ...commands]) {
    const places = command.registeredArguments.map((one, index) => {
      const word = `${one.name()}${one.variadic ? "..." : ""}`;
      return `${index + 1}=${one.required ? `<${word}>` : `[${word}]`}`;
    });
    const flags = command.options.flatMap(({ short, long, required, mandatory }) =>
      [short, long].filter(Boolean).map((flag) => `${flag}${required ? "=" : ""}${mandatory ? "!" : ""}`),
    );
    if (!isGroup(command) || command === program) found[name] = [...places, ...flags, ...command.aliases()];
    for (const one of [...command.registeredArguments, ...command.options])
      if (one.argChoices) found[`${name} ${one.long ?? `<${one.name()}>`}`] = one.argChoices;
  }
  const { stderr } = await testProject({}, { git: false }).longrun("hook", "none");
  found["hook <event>"] = stderr.split("one of: ")[1].trim().split(", ");
  hold("Commands", found);
});

test("names and codes", () => {
  const errors = /type ErrorCode =(.*?);/s.exec(text("src/core/errors.ts"))![1];
  hold("Names and codes", {
    programs: Object.keys(JSON.parse(text("package.json")).bin),
    "exit codes": Object.entries(EXIT).map(([name, code]) => `${code}=${name}`),
    "error codes": [...matches(/"(.+?)"/g, errors), ...matches(/code: "(.+?)"/g, text("src/cli/command-line.ts"))],
    "journal event types": matches(/type: "(.+?)"/g, text("src/core/events.ts")),
    "environment variables": variablesInSource(),
    "a worker's report": Object.keys(Report.shape),
  });
});

test.each(SCHEMAS)("the fields of %s.json", (name) => hold(`schemas/${name}.json`, fieldsIn(schemaOf(name), name)));

test("replies by hand", async () => hold("Replies by hand", (await repliesByHand()).replies));

test("replies with agents, and what an agent sees", async () => {
  const { replies, variables } = await repliesWithAgents();
  hold("Replies with agents", replies);
  hold("An agent's environment", { variables: variables.toSorted() });
});

test.skipIf(!hasGh("the contract of the pr commands"))("replies from GitHub", async () =>
  hold("Replies from GitHub", (await repliesFromGitHub()).replies),
);

test("no command's reply is left out", async () => {
  const replies = text(FILE)
    .match(/## Replies.*?\n\n/gs)!
    .join("");
  const isListed = (name) => new RegExp(`^${name}( --\\S+)?:`, "m").test(replies);
  const { commands } = await idleProgram();
  const left = [...commands].filter(([name, command]) => !isGroup(command) && !isListed(name)).map(([name]) => name);
  // Three speak their caller's protocol, and a worker needs a Temporal server.
  expect(left, "Give each a case in replies.ts").toEqual(["mcp", "hook", "fleet serve", "complete"]);
});

test("MCP tools and their arguments", async () => {
  const { result } = await (await connect(testProject())).request("tools/list");
  hold("MCP tools", Object.assign({}, ...result.tools.map(({ name, inputSchema }) => fieldsIn(inputSchema, name))));
});

test("the library", async () => {
  const library = await import(join(process.cwd(), "dist/index.mjs"));
  const project = testProject();
  await project.longrun("init", "Anything");
  const types = matches(/^export (?:interface (?=\w)|type \{)([\w, ]+?)(?: extends| \{|\})/gm, text("src/index.ts"));
  hold("The library", {
    paths: Object.keys(JSON.parse(text("package.json")).exports),
    values: Object.keys(library).toSorted(),
    types: types.flatMap((names) => names.match(/\w+/g)),
    RunHandle: Object.keys(library.openRun(undefined, { cwd: project.root, env: project.env })),
  });
});
