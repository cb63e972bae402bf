import type { Words } from "../schema.js";
import type { Lines } from "../speaker.js";

type Fewer = {
  ran: number;
  before: number;
};

export const checks = {
  "check.timed-out": ({ after }: { after: string }) => `timed out after ${after}, see --check-timeout`,
  "check.not-found": (_: void) => "a command was not found",
  "check.not-started": ({ line }: { line: string }) => `it failed before any test ran: ${line}`,
  "check.runner-ended-early": (_: void) => "the test runner ended before it printed its summary",
  "check.file-ended-early": ({ file }: { file: string }) => `${file} ended before all of its tests ran`,
  "check.fails-as-before": ({ test }: { test: string }) => `"${test}" fails as it did before`,
  "check.because": ({ failure, why }: { failure: Words; why: Words }, say) => `${say.text(failure)} (${say.text(why)})`,
  "check.no-test-ran": (_: void) => "no test ran",
  "check.more-skipped": ({ ran, before, skipped }: Fewer & { skipped: number }) =>
    `only ${ran} of ${before} tests ran, and ${skipped} skipped`,
  "check.failing-test-gone": ({ ran, before, test }: Fewer & { test: string }) =>
    `only ${ran} of ${before} tests ran, and "${test}", which failed before, was not among them`,
} satisfies Lines;
