import { expect, test } from "vitest";
import { declaresPackage, isManifest } from "../../src/checks/manifests.js";

test.each([
  [
    "web/package.json",
    '\uFEFF{"name": "own", "dependencies": {"lodash-es": "4", "m": "npm:@old/moment@2"}, "devDependencies": {"@types/pg": "8"}}',
    ["lodash-es", "@old/moment", "@types/pg"],
    ["lodash", "moment", "pg", "own"],
  ],
  [
    "requirements-dev.txt",
    "# flask\r\nTyping_Extensions>=4 # not attrs\r\nrequests[socks]\r\n-e git+https://example.test/a.git#egg=tool\r\n-r base.txt",
    ["typing-extensions", "requests", "tool"],
    ["flask", "attrs", "socks", "base.txt", "git"],
  ],
  [
    "pyproject.toml",
    '[project]\nname = "own"\ndependencies = ["httpx>=1"] # "flask"\n[dependency-groups]\ndev = ["pytest", {include-group = "x"}]\n[tool.poetry.group.docs.dependencies]\nSphinx = "*"\n[tool.ruff]',
    ["httpx", "pytest", "sphinx"],
    ["own", "flask", "ruff"],
  ],
  ["Pipfile", '[dev-packages]\nblack = "*"\n[scripts]\nflask = "run"', ["black"], ["flask"]],
  [
    "setup.cfg",
    "[metadata]\nname = own\n[options]\ninstall_requires =\n  click>=8\n  # flask\npackages = app\n[options.extras_require]\npdf = reportlab",
    ["click", "reportlab"],
    ["own", "flask", "app", "pdf"],
  ],
  [
    "setup.py",
    'REQS = ["numpy"]\nsetup(name="own", install_requires=REQS + [\n"rich", "a[b]>=1", # "flask"\n], keywords=["django"], extras_require={"pdf": [\'pypdf\']})',
    ["numpy", "rich", "a", "pypdf"],
    ["own", "flask", "django", "pdf"],
  ],
  [
    "go.mod",
    "module example.test/own\nrequire gopkg.in/yaml.v3 v3.0.1\nrequire (\n\tgithub.com/sirupsen/logrus v1.9.0\n\t// go.uber.org/zap v1.0.0\n\tgithub.com/go-chi/chi/v5 v5.0.0\n)\nexclude example.test/old v1.0.0",
    ["logrus", "sirupsen/logrus", "github.com/go-chi/chi/v5", "chi", "yaml"],
    ["own", "zap", "rus", "sirupsen", "old"],
  ],
  [
    "Cargo.toml",
    '[package]\nname = "own"\n[dependencies]\nserde_json = "1"\nrng = { package = "rand" }\n[target."cfg(unix)".dev-dependencies.libc]\nversion = "0.2"',
    ["serde-json", "rand", "libc"],
    ["own", "serde", "version"],
  ],
  ["Cargo.toml", "[dependencies\nserde =", [], ["serde"]],
  ["package.json", "null", [], ["null"]],
])("%s", (path, text, declared, others) => {
  expect(isManifest(path)).toBe(true);
  expect([...declared, ...others].filter((name) => declaresPackage(path, text, name))).toEqual(declared);
});

test("lock files, notes and installed packages are no manifests", () => {
  expect(["package-lock.json", "docs/requirements.md", "node_modules/a/package.json"].filter(isManifest)).toEqual([]);
});
