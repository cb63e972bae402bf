import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const EVERY = "test/**/*.test.ts";
const SLOW = "test/**/*.integration.test.ts";
/** These need a Temporal server. */
const FLEET = "test/fleet/*.test.ts";

/** `vitest run --mode NAME`. With no mode it is `test`: the rules, and the quick journeys. */
const SUITES = {
  test: { include: [EVERY], exclude: [SLOW, FLEET] },
  integration: { include: [SLOW] },
  all: { include: [EVERY], exclude: [FLEET] },
  fleet: { include: [FLEET], maxWorkers: 1 },
};

export default defineConfig(({ mode }) => ({
  test: {
    // Most tests wait on other processes, so more run than there are cores.
    maxWorkers: availableParallelism() + 1,
    ...SUITES[mode],
    globalSetup: "test/support/build.mjs",
    testTimeout: 120_000,
    chaiConfig: { truncateThreshold: 1_000 },
    hookTimeout: 120_000,
  },
}));
