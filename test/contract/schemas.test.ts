import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { CREATE_FILE, fileTasks, testProject } from "../support/test-project.js";
import { objections } from "./schemas.js";

test("files that name their schema are valid, and so is what a run of them writes", async () => {
  const project = testProject();
  const tasks = { $schema: "node_modules/longrun/schemas/tasks.json", ...fileTasks("a") };
  const config = {
    $schema: "node_modules/longrun/schemas/config.json",
    agent: project.agent(CREATE_FILE),
    checks: ["true"],
    "max-retries": 1,
    maxCost: "none",
    maxTime: "2h",
  };
  project.write({ "tasks.json": tasks, "longrun.config.json": config });
  expect([...objections("tasks", tasks), ...objections("config", config)]).toEqual([]);

  const { code, json } = await project.run("--tasks", "tasks.json", "--json");
  expect([code, json().options.maxRetries]).toEqual([0, 1]);
  expect(objections("status", json())).toEqual([]);
  expect(objections("status", project.state())).toEqual([]);
  expect(objections("receipt", JSON.parse(project.runFile("receipt.json")))).toEqual([]);
  const marked = JSON.parse(project.read("tasks.json"));
  expect(marked).toMatchObject({ $schema: tasks.$schema, tasks: [{ done: true }] });
  expect(objections("tasks", marked)).toEqual([]);
  expect(objections("status", { ...json(), state: "finished" })).toEqual([expect.stringMatching(/^\/state/)]);
});

test("the sample task file is valid", () => {
  expect(objections("tasks", JSON.parse(readFileSync("test/task-files/fixtures/native.json", "utf8")))).toEqual([]);
});

test.each([
  ["config", { maxRetrys: 3 }],
  ["config", { mode: "forever" }],
  ["config", { "check-timeout": 30 }],
  ["tasks", { tasks: [] }],
  ["tasks", { tasks: [{ id: "untitled" }] }],
])("the %s schema objects to %j, as LongRun does", async (name, value) => {
  expect(objections(name, value)).not.toEqual([]);
  const file = name === "config" ? "longrun.config.json" : "tasks.json";
  const project = testProject({ "tasks.json": fileTasks("a"), [file]: value }, { git: false });
  const { code, stderr } = await project.longrun("--tasks", "tasks.json", "--dry-run");
  expect([code, stderr]).toEqual([2, expect.stringContaining(file)]);
});
