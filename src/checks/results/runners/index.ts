import type { Runner } from "../runner.js";
import { ava } from "./ava.js";
import { bun } from "./bun.js";
import { cargo } from "./cargo.js";
import { go } from "./go.js";
import { jest } from "./jest.js";
import { jvm } from "./jvm.js";
import { mocha } from "./mocha.js";
import { nextest } from "./nextest.js";
import { nodeTest } from "./node-test.js";
import { pytest } from "./pytest.js";
import { tap } from "./tap.js";
import { tape } from "./tape.js";
import { unittest } from "./unittest.js";
import { vitest } from "./vitest.js";

export const RUNNERS: Runner[] = [
  nodeTest,
  vitest,
  jest,
  mocha,
  ava,
  tape,
  bun,
  tap,
  pytest,
  unittest,
  go,
  cargo,
  nextest,
  jvm,
];
