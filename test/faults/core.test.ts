// `next`, `decide` and `apply` in a simulated world, under random terms, outcomes and interruptions.
import fc from "fast-check";
import { expect, test } from "vitest";
import { taskSpec } from "../../src/core/new-run.js";
import { next } from "../../src/core/next.js";
import { Mode, Options } from "../../src/core/options.js";
import { RunState } from "../../src/core/state.js";
import { iso } from "../../src/core/time.js";
import { fuzzing } from "../support/fuzzing.mjs";
import { ACTS, die, resume } from "./core-people.js";
import { isSound, rules } from "./core-rules.js";
import { Killed, MINUTE, START, World } from "./core-world.js";

/** Far more than the bounds below allow. A run that takes as many goes round in a circle. */
const MOST_STEPS = 2_000;
const IDS = ["a", "b", "c", "d"];

const oneOf = fc.constantFrom;
const rarely = (value) => oneOf(undefined, undefined, undefined, undefined, value);

const options = fc.record({
  agents: oneOf(["cmd:one"], ["copilot", "cmd:two"]),
  plan: oneOf(false, false, true),
  judge: oneOf(undefined, undefined, "none", "cmd:judge", "copilot"),
  require: rarely("tested"),
  checks: oneOf([], [], ["suite"]),
  deliverables: oneOf([], [], ["out"]),
  jobs: oneOf(1, 1, 2, 3),
  mode: oneOf("complete-and-exit", ...Mode.options),
  maxRetries: fc.nat(3),
  maxIterations: fc.integer({ min: 1, max: 5 }),
  maxWait: oneOf(10 * MINUTE, 45 * MINUTE),
  maxSessions: rarely(5),
  maxCost: rarely(3),
  maxTime: rarely(20 * MINUTE),
  until: oneOf(iso(START + 25 * MINUTE)),
});

const task = fc.record({
  checks: oneOf("own", "own", "own", "none", "a", "suite"),
  needs: fc.nat(5),
  optional: oneOf(false, false, false, false, true),
  done: oneOf(false, false, false, false, true),
});
const specOf = ({ checks, needs, ...rest }, index) =>
  taskSpec(IDS[index], "Work", {
    ...rest,
    checks: { own: [IDS[index]], none: [] }[checks] ?? [checks],
    dependsOn: needs < index ? [IDS[needs]] : [],
  });

const story = fc.record({
  options,
  tasks: fc.array(task, { maxLength: IDS.length }),
  tree: oneOf("", "", "!old", "a", "a b c d out"),
  hasSuite: oneOf(true, true, false),
  /** How often work is good, and how often a session ends badly. */
  skill: oneOf(0.9, 0.9, 0.5, 0),
  trouble: oneOf(0, 0.1, 0.3, 1),
  /** Each comes after so many steps, or when the run has ended. */
  acts: fc.array(fc.tuple(fc.nat(12), oneOf("kill", "kill", "kill", "resume", ...Object.keys(ACTS))), { maxLength: 6 }),
  seed: fc.noBias(fc.noShrink(fc.nat())),
});

function begin(terms, watch) {
  const world = new World({ ...terms, options: Options.parse(terms.options) }, watch);
  const tasks = terms.tasks.map(specOf);
  const mission = [taskSpec("mission", "Work")];
  world.firstPlan = (tasks.length > 0 ? tasks : mission).map((spec) => ({ ...spec, done: false }));
  world.record({ type: "models.listed", models: { copilot: ["opus", "sonnet"] } });
  if (!terms.options.plan)
    world.record({
      type: "tasks.added",
      ...(tasks.length > 0 ? { tasks, origin: "file" } : { tasks: mission, origin: "mission" }),
    });
  return world;
}

/** Takes so many steps, unless the run ends first. After a kill, the heartbeat starts it again. */
function supervise(world, steps) {
  for (let step = 0; step < steps; step += 1) {
    try {
      const [flying] = world.attempts.keys();
      // A session in the run's own files holds the loop up. Others end when they will.
      if (flying && (world.state.options.jobs === 1 || world.chance(0.3))) {
        world.land(flying);
        continue;
      }
      const action = next(world.state, world.now);
      isSound(action, world);
      if (action.type === "end") break;
      world[action.type](action);
    } catch (error) {
      if (!(error instanceof Killed)) throw error;
      die(world);
      if (world.state.state === "running") resume(world, false);
    }
  }
  world.lifeLeft = Infinity;
  if (world.state.state !== "running") for (const id of world.attempts.keys()) world.land(id);
}

test("no run completes with a red check, outlasts its bounds, or loses a counter", { timeout: 3_600_000 }, () => {
  const seen = new Set();
  const property = fc.property(story, (terms) => {
    const [events, check] = [[], rules()];
    try {
      const world = begin(terms, (before, event, now) => {
        events.push(event);
        seen.add(event.type).add(event.reason?.code ?? event.evidence ?? event.why);
        check(before, event, now);
      });
      for (const [steps, act] of terms.acts) {
        supervise(world, steps);
        ACTS[act](world);
      }
      supervise(world, MOST_STEPS);
      if (world.state.state === "running") throw new Error("Broken rule: the run does not end");
      RunState.parse(JSON.parse(JSON.stringify(world.state)));
    } catch (error) {
      const lines = events
        .slice(-40)
        .map(({ type, task, role, why, submission, ending, reason }) =>
          [type, task, role, why, submission?.outcome, ending?.failure?.class, reason?.code].filter(Boolean).join(" "),
        );
      throw new Error(`${error.message}, after:\n${lines.join("\n")}`, { cause: error });
    }
  });
  fc.assert(property, fuzzing(2_000));

  // A world in which nothing happened would break no rule either.
  const endings = "run.completed task-blocked no-plan budget max-wait checkpoint deadline review-failed quota";
  const turns =
    "run.resumed run.rewound run.waiting task.merged task.set-aside conflict partial limited task.reopened plan.revised plan.kept task.taken-out verified tested judged unverified";
  expect([...seen]).toEqual(expect.arrayContaining(`${endings} ${turns}`.split(" ")));
});
