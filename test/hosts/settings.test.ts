import fc from "fast-check";
import { parse as parseJson } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { parse as parseYaml } from "yaml";
import { entriesOf } from "../../src/hosts/hosts.js";
import { withEntry, withoutEntry } from "../../src/hosts/settings-files.js";
import { fuzzing } from "../support/fuzzing.mjs";

const entryFor = (host, file, script = "/new/longrun.js") =>
  entriesOf(host, { env: { HOME: "/h" }, launcher: ["/node", script] }).find(({ path }) => path.endsWith(file));

const FILES = [
  [
    "claude",
    "settings.json",
    '// mine\n{\n  "hooks": {\n    "Stop": [{ "hooks": [{ "command": "say done" }] }] // loud\n  },\n  "model": "opus", /* 模型 */\n}\n',
    (text) => parseJson(text).hooks.Stop.flatMap(({ hooks }) => hooks.map(({ command }) => command)),
    ["say done", "/node /new/longrun.js hook stop || true"],
  ],
  [
    "codex",
    "config.toml",
    '# mine\nmodel = "x"\nlist = [\n  ["a"]\n]\n\n[mcp_servers.other]\ncommand = "o" # loud\n# the end\n',
    (text) => Object.values(parseToml(text).mcp_servers).map(({ command }) => command),
    ["o", "/node"],
  ],
  [
    "dsh",
    "cordis.patch.yml",
    "# mine\n- id: web\n  config:\n    port: !!js process.env.PORT # loud\n# the end\n",
    (text) => parseYaml(text, { logLevel: "silent" }).map((patch) => patch.id ?? patch.insert[0].config.args[0]),
    ["web", "/new/longrun.js"],
  ],
];

test.each(FILES)("%s's %s keeps the user's text, however it was saved", (host, file, clean, read, expected) => {
  const [entry, older] = [entryFor(host, file), entryFor(host, file, "/old place/longrun.js")];
  const tabs = host === "dsh" ? [] : [clean.replaceAll("  ", "\t")];
  for (const text of [clean, `\uFEFF${String(clean)}`, clean.replaceAll("\n", "\r\n"), ...tabs]) {
    const installed = withEntry(entry, text);
    expect(read(installed.replace("\uFEFF", ""))).toEqual(expected);
    expect(/[^\r]\n/.test(installed)).toBe(!text.includes("\r"));
    expect(withEntry(entry, installed)).toBe(installed);
    expect(withEntry(entry, withEntry(older, text))).toBe(installed);
    expect(withoutEntry(entry, installed)).toBe(text);
  }
});

test("any JSON with settings in it comes back byte for byte", () => {
  const entry = entryFor("claude", ".claude.json");
  const gap = fc.constantFrom("", " ", "\n", "\r\n\t", " // a, } \n", "/* , */");
  const parts = ["{", '"a"', ":", "[1]", ",", '"mcpServers"', ":", "{", '"b"', ":", "{}", "?", "}", "?", "}", ""];
  const texts = fc.tuple(
    ...parts.map((part) => fc.tuple(gap, part === "?" ? fc.constantFrom("", ",") : fc.constant(part))),
  );
  fc.assert(
    fc.property(texts, (pieces) => {
      const text = pieces.flat().join("");
      const errors = [];
      const installed = withEntry(entry, text);
      expect(Object.keys(parseJson(installed, errors, { allowTrailingComma: true }).mcpServers)).toEqual([
        "b",
        "longrun",
      ]);
      expect([errors, withoutEntry(entry, installed)]).toEqual([[], text]);
    }),
    fuzzing(500),
  );
});

test("what the user adds beside and inside LongRun's entries stays", () => {
  const hooks = entryFor("claude", "settings.json");
  const settings = JSON.parse(withEntry(hooks));
  settings.hooks.Stop[0].hooks.push({ command: "say done" });
  const edited = JSON.stringify(settings);
  expect(withEntry(hooks, edited)).toBe(edited);
  expect(JSON.parse(withoutEntry(hooks, edited))).toEqual({ hooks: { Stop: [{ hooks: [{ command: "say done" }] }] } });

  const toml = entryFor("codex", "config.toml");
  const older = withEntry(entryFor("codex", "config.toml", "/old/longrun.js"));
  const theirs = '\n# trust\n[hooks.state."a"]\nhash = "b"\n';
  const updated = withEntry(toml, `${older}\n[mcp_servers.longrun.env]\nA = "1"\n${theirs}`);
  expect(parseToml(updated).mcp_servers.longrun).toMatchObject({ args: ["/new/longrun.js", "mcp"], env: { A: "1" } });
  expect(withoutEntry(toml, updated).trim()).toBe(theirs.trim());
});

test.each([
  ["vscode", "mcp.json", (text) => text.replace('"command"', '// slow to start\n"env": { /* mine */ },\n$&')],
  [
    "codex",
    "config.toml",
    (text) => `${text.replace(/^args.*/m, "# slow to start\n$& # mine")}\n[profiles.a]\nb = 1\n`,
  ],
])("an update of %s's %s keeps the comments inside the entry, and its place", (host, file, annotate) => {
  const [older, entry] = [entryFor(host, file, "/old $& place/longrun.js"), entryFor(host, file)];
  expect(withEntry(entry, annotate(withEntry(older)))).toBe(annotate(withEntry(entry)));
});

test("an older Codex entry gets the fields that it lacks", () => {
  const entry = entryFor("codex", "config.toml");
  const older = "[mcp_servers.longrun] # mine\r\ncommand = 'node'\r\nargs = [\r\n  'a]', # [old]\r\n  'mcp',\r\n]\r\n";
  expect(parseToml(withEntry(entry, older))).toEqual(parseToml(withEntry(entry)));
});

test.each([
  ["claude", "settings.json", '{\n"a": 1\n"b": 2}', "line 3 is not valid JSON (comma expected)"],
  ["claude", "settings.json", '{"hooks": {"Stop": "x"}}', '"hooks.Stop" is not a JSON array'],
  ["claude", ".claude.json", '{"mcpServers": {"longrun": {"url": "x"}}}', "is not LongRun's"],
  ["claude", "SKILL.md", "My own skill", "LongRun did not write it"],
  ["codex", "config.toml", "a = 1\nb = ", "line 2 is not valid TOML"],
  ["codex", "config.toml", "mcp_servers = {}", "not written as tables"],
  ["dsh", "cordis.patch.yml", "a: 1", "no YAML list"],
])("%s's %s with %j is refused", (host, file, text, message) => {
  expect(() => withEntry(entryFor(host, file), text)).toThrow(message);
});
