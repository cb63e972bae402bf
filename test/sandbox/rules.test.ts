import { join } from "node:path";
import { expect, test } from "vitest";
import { optionsFrom, readConfig } from "../../src/commands/run/options.js";
import { workspaceAt } from "../../src/store/workspace.js";
import { agentNeeds } from "../../src/system/sandbox/agent-needs.js";
import { isOffered } from "../../src/system/sandbox/channel.js";
import { isNamedLikeSecret } from "../../src/system/sandbox/credentials.js";
import { hostOf } from "../../src/system/sandbox/network.js";
import { testProject } from "../support/test-project.js";
import { put } from "./rows.mjs";

function optionsOf({ user = {}, repository = {}, flags = {} }) {
  const { root, env } = testProject({ "longrun.config.json": repository, "test/a.js": "" }, { git: false });
  put(join(env.HOME, ".longrun/longrun.config.json"), JSON.stringify(user));
  const workspace = workspaceAt(root, env);
  return optionsFrom(readConfig(workspace), flags, workspace, root, 0);
}

test.each([
  ["turns it on", { repository: { sandbox: true } }, { sandbox: true }],
  ["cannot turn it off", { user: { sandbox: true }, repository: { sandbox: false } }, { sandbox: true }],
  [
    "cannot widen it",
    {
      user: { allowHost: "a.test" },
      repository: { sandbox: true, "allow-host": "b.test", allowWrite: "/", allowRead: "/", allowEnv: "A" },
    },
    { allowHost: ["a.test"], allowWrite: undefined, allowRead: undefined, allowEnv: undefined },
  ],
  [
    "cannot run a command beside it",
    { repository: { notify: "./x.sh" }, flags: { sandbox: true } },
    { notify: undefined },
  ],
  ["keeps that command without it", { repository: { notify: "./x.sh" } }, { notify: "./x.sh" }],
])("a repository's configuration %s", (_, given, expected) => expect(optionsOf(given)).toMatchObject(expected));

test.each([
  [{ allowHost: "a.test" }, "Add --sandbox"],
  [{ sandbox: true, allowHost: "*" }, "is not a host"],
  [{ sandbox: true, allowEnv: "TOKEN=hunter2" }, /^(?!.*hunter2).*only the name/],
  [{ sandbox: true, allowWrite: "missing" }, "does not exist"],
  [{ hiddenTests: "missing" }, "needs a folder"],
  [{ hiddenTests: "test" }, "outside it"],
  [{ hiddenTests: ".." }, "outside it"],
  [{ effort: "hihg" }, "not a known level"],
  [{ approvePlan: true, plan: false }, "needs a plan"],
])("%j is refused", (flags, message) => expect(() => optionsOf({ flags })).toThrow(message));

test.each([
  ["Example.COM", "example.com"],
  [" https://user:word@example.com/v1?x ", "example.com"],
  ["http://localhost:11434/v1", "localhost:11434"],
  ["*.example.com:80", "*.example.com:80"],
  ["[::1]:5432", "[::1]:5432"],
  ["a*.com", undefined],
  ["example.com:port", undefined],
])("%s is the host %s", (written, host) => expect(hostOf(written)).toBe(host));

test("secrets are known by their names", () => {
  const secrets = ["GH_TOKEN", "AWS_ACCESS_KEY_ID", "PGPASSWORD", "SSH_AUTH_SOCK", "npm_config__auth", "GITHUB_PAT"];
  const others = ["PATH", "GIT_AUTHOR_NAME", "GIT_CONFIG_KEY_0", "COMPASS"];
  expect([...secrets, ...others].filter(isNamedLikeSecret)).toEqual(secrets);
});

test.each([
  ["note decision x --why=y --json", true],
  ["task done a --summary -", true],
  ["note decision x --run other", false],
  ["note decision x --protect src", false],
  ["task drop a", false],
  ["task approve a", false],
  ["finalize --force", false],
])("the channel offers `%s`: %s", (command, offered) => expect(isOffered(command.split(" "))).toBe(offered));

test("an agent gets its own provider and key, and no other", () => {
  const { HOME } = testProject({}, { git: false }).env;
  const env = { GH_TOKEN: "a", GITHUB_TOKEN: "b", OPENAI_API_KEY: "c", ANTHROPIC_API_KEY: "d" };
  put(
    join(HOME, ".codex/config.toml"),
    '# base_url = "https://old.test"\r\nbase_url = \'https://new.test/v1\'\r\nenv_key = "MY_KEY"',
  );
  const codex = agentNeeds("codex:gpt-5.5", HOME, env);
  expect(codex.keepEnv).toEqual(["OPENAI_API_KEY", "MY_KEY"]);
  expect(codex.hosts.filter((host) => host.endsWith(".test"))).toEqual(["new.test"]);
  expect(agentNeeds("copilot:claude-opus", HOME, env).keepEnv).toEqual(["GH_TOKEN"]);
  expect(agentNeeds("copilot", HOME, { ...env, COPILOT_PROVIDER_BASE_URL: "http://localhost:11434" })).toMatchObject({
    hosts: ["localhost:11434"],
    keepEnv: ["COPILOT_PROVIDER_BASE_URL"],
  });
  expect(agentNeeds("cmd:claude -p", HOME, env).keepEnv).toEqual(["ANTHROPIC_API_KEY"]);
  expect(agentNeeds("cmd:./mine.sh", HOME, env)).toBeUndefined();
});
