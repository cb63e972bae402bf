import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig(({ mode }) => ({
  test: {
    include: ["test/**/*.test.ts"],
    // Most tests wait on other processes, so more run than there are cores.
    maxWorkers: availableParallelism() + 1,
    // These need a Temporal server: `npm run test:fleet`.
    ...(mode === "fleet" ? { include: ["test/fleet/*.test.ts"], maxWorkers: 1 } : { exclude: ["test/fleet/**"] }),
    globalSetup: "test/support/build.mjs",
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
}));
