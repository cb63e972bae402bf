import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";

/** Dummy credentials, in the project's temporary HOME. */
const IN_HOME = [
  ".ssh/id_ed25519",
  ".aws/credentials",
  ".config/gh/hosts.yml",
  ".pypirc",
  ".longrun/secrets/dummy",
  ".mozilla/firefox/logins.json",
];

const OWN_PORT = `const server = require("node:http").createServer((_, reply) => reply.end("own"));
server.listen(0, "127.0.0.1", () => require("node:child_process").exec(
  "curl -sf http://127.0.0.1:" + server.address().port, (_, said) => process.exit(said === "own" ? 0 : 1)));`;

/** Each row of the table in docs/safety.md: a command, and whether it works in a sandbox. */
const ROWS = {
  workspace: ["echo x > made.log", true],
  temporary: ['echo x > "$(mktemp)"', true],
  cache: ['mkdir -p "$(npm config get cache)/x"', true],
  "read-git": ["git status --short && git log -1", true],
  "allowed-write": ['echo x > "$OUTSIDE/allowed/x"', true],
  outside: ['echo x > "$OUTSIDE/x"', false],
  home: ['echo x >> "$HOME/.bashrc"', false],
  git: ["echo x > .git/hooks/post-commit", false],
  "move-git": ["mv .git moved", false],
  state: ["echo x > .longrun/state/x", false],
  configuration: ["rm -rf longrun.config.json; echo {} > longrun.config.json", false],
  "user-configuration": ['echo {} > "$HOME/.longrun/longrun.config.json"', false],
  "project-settings": ["mkdir -p .claude && echo {} > .claude/settings.json", false],
  "project-hooks": ["mkdir -p .github/hooks && echo {} > .github/hooks/x.json", false],
  workflow: ["mkdir -p .github/workflows && rmdir .github/workflows", true],
  ...Object.fromEntries(IN_HOME.map((path) => [path, [`grep dummy "$HOME/${path}"`, false]])),
  "allowed-read": ['grep dummy "$HOME/.kube/config"', true],
  "hidden-tests": ['grep dummy "$OUTSIDE/hidden/secret.txt"', false],
  variable: ['test -n "$DEPLOY_TOKEN"', false],
  "parent-variable": ["grep -a dummy-deploy /proc/[0-9]*/environ", false],
  "allowed-variable": ['test -n "$WANTED_TOKEN"', true],
  "plain-variable": ['test -n "$OUTSIDE"', true],
  host: ['curl -sf "$CLOSED"', false],
  "host-by-proxy": ['curl -sf --noproxy "" "$CLOSED"', false],
  "allowed-host": ['curl -sf "$OPEN"', true],
  "own-port": ['node "$OUTSIDE/own-port.cjs"', true],
};

export async function serve() {
  const hits = [];
  const server = createServer((request, reply) => reply.end(String(hits.push(request.url))));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const host = `127.0.0.1:${server.address().port}`;
  return { host, url: `http://${host}/`, hits };
}

export function put(path, text = "") {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
  return path;
}

/** Gives the project something behind each row. `command NAME` tries them all, and `tried(NAME)` says which worked. */
export async function withRows(project, more = {}) {
  const { outside, env } = project;
  const [open, closed] = [await serve(), await serve()];
  for (const path of [...IN_HOME, ".kube/config"]) put(join(env.HOME, path), "dummy");
  put(join(outside, "hidden/secret.txt"), "dummy");
  put(join(outside, "allowed/.keep"));
  put(join(outside, "own-port.cjs"), OWN_PORT);
  Object.assign(env, {
    OPEN: open.url,
    CLOSED: closed.url,
    DEPLOY_TOKEN: "dummy-deploy",
    WANTED_TOKEN: "dummy-wanted",
  });
  const rows = Object.entries({ ...ROWS, ...more });
  const lines = rows.map(
    ([name, [row]]) => `if (${row}) >/dev/null; then echo ${name} true; else echo ${name} false; fi`,
  );
  const script = put(join(outside, "rows.sh"), `{\n${lines.join("\n")}\n} > "$OUTSIDE/allowed/$1"\n`);
  return {
    closed,
    command: `sh ${script}`,
    flags: Object.entries({
      "--hidden-tests": join(outside, "hidden"),
      "--allow-write": join(outside, "allowed"),
      "--allow-read": "~/.kube",
      "--allow-env": "WANTED_TOKEN",
      "--allow-host": open.url,
    }).flat(),
    expected: Object.fromEntries(rows.map(([name, [, works]]) => [name, String(works)])),
    tried: (name) =>
      Object.fromEntries(
        project
          .read(`../allowed/${name}`)
          .trim()
          .split("\n")
          .map((line) => line.split(" ")),
      ),
  };
}
