// `npm run bench [-- NAME…]`: every figure compares two things measured in this run. Exits 1 if a target is missed.
import * as commands from "./commands.mjs";
import * as fleet from "./fleet.mjs";
import * as loop from "./loop.mjs";
import * as sandbox from "./sandbox.mjs";

const benchmarks = { ...commands, ...loop, ...fleet, ...sandbox };
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(benchmarks);
for (const name of names) {
  if (!benchmarks[name])
    throw new Error(`No benchmark is named ${name}. There are: ${Object.keys(benchmarks).join(", ")}`);
  for (const row of await benchmarks[name]()) {
    console.log(`${row.holds ? "ok    " : "MISSED"}  ${row.name.padEnd(46)}  ${row.target.padEnd(9)}  ${row.value}`);
    if (!row.holds) process.exitCode = 1;
  }
}
