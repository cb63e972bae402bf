import { createRequire } from "node:module";
import { peerDependencies } from "../../package.json";
import { LongRunError } from "../core/errors.js";
import { words } from "../core/words/index.js";

const NEEDS = { supervisor: ["client"], worker: ["client", "worker", "workflow", "activity"] };

/** Temporal's packages are no part of a plain install. Ask this before importing a file that needs them. */
export function requirePackages(side: keyof typeof NEEDS): void {
  const names = NEEDS[side].map((name) => `@temporalio/${name}` as keyof typeof peerDependencies);
  try {
    for (const name of names) createRequire(import.meta.url).resolve(name);
  } catch {
    const install = `npm install -g ${names.map((name) => `${name}@${peerDependencies[name].slice(1)}`).join(" ")}`;
    throw new LongRunError("missing-prerequisite", words("fleet.no-packages", { side, install }));
  }
}
