import type { CheckResult } from "../core/check.js";
import type { Facts, GuardFindings } from "../core/facts.js";
import { distinctChecks, resultOf } from "../core/queries.js";
import type { RunState } from "../core/state.js";
import type { Task } from "../core/task.js";
import { clip, type Material } from "./render.js";

// What a judge is shown.

export function taskAsMaterial(mission: string, { id, title, criteria, details, summary }: Task): Material[] {
  const text = [
    `${id}: ${title}`,
    ...criteria.map((criterion) => `- ${criterion}`),
    details && `\n${clip(details, 20_000)}`,
  ];
  return [
    { heading: "The mission", text: clip(mission, 4_000) },
    { heading: "The task and its criteria", text: text.filter(Boolean).join("\n") },
    ...(summary ? [{ heading: "What the worker says of it, which is only a claim", text: summary }] : []),
  ];
}

export function checksAsMaterial(results: CheckResult[]): Material {
  const describe = ({ name, passed, output }: CheckResult): string =>
    `${name}: ${passed ? "passes" : "fails, as it did before"}\n${clip(output, 600)}`;
  const text = distinctChecks(results)
    .slice(0, 50)
    .map((check) => describe(resultOf(results, check)!));
  return { heading: "The checks", text: text.join("\n") || "There are none." };
}

/** Each old test that the work breaks, how it fails, and the test files before and after. */
export function changedTestsAsMaterial({ broken, failures }: GuardFindings, testsDiff: string): Material[] {
  const names = broken.flatMap(({ file, tests }) => (tests.length > 0 ? tests : file));
  const failing = [...names.map((name) => `- ${name}`), "", ...failures.map(({ output }) => output)].join("\n");
  return [
    ...(names.length > 0 ? [{ heading: "Old tests that fail with this work", text: clip(failing, 10_000) }] : []),
    ...(testsDiff
      ? [
          {
            heading: "Existing tests or check definitions that it changed, before (-) and after (+)",
            text: clip(testsDiff, 40_000),
          },
        ]
      : []),
  ];
}

/** Which of the questions in judge.md the judge has to answer. */
export function whyAsked({ guard, hasChanged, verified, oldCode }: Partial<Facts>): object {
  const changesTests = guard!.failures.length + guard!.ciFiles.length > 0;
  const hasProof = Boolean(verified?.length || oldCode?.proof);
  return { changesTests, noChange: hasChanged === false, noProof: !changesTests && !hasProof && hasChanged };
}

/** Work that follows a later word of the user's is not to be refused for leaving the mission. */
export function steeringAsMaterial({ steering }: RunState, id: string | undefined): Material[] {
  const said = steering.filter(({ task }) => id === undefined || task === undefined || task === id);
  const text = said.toReversed().map((word) => `- ${clip(word.text, 1_500)}`);
  const heading = "What the user has said since, the latest first. It wins over the mission";
  return said.length > 0 ? [{ heading, text: clip(text.join("\n"), 6_000) }] : [];
}
