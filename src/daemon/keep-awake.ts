import { spawn } from "node:child_process";
import { findProgram } from "../system/programs.js";

// Each holds the machine awake for as long as `cat` reads our pipe, which closes however we end.
const KEEPERS = {
  caffeinate: ["-i", "cat"],
  "systemd-inhibit": ["--what=idle:sleep", "--who=LongRun", "--why=A run is at work", "cat"],
};

/** Keeps the machine from sleeping, where the system offers that. Returns the way to let go. */
export function keepAwake(env: NodeJS.ProcessEnv): () => void {
  for (const [name, args] of Object.entries(KEEPERS)) {
    const program = findProgram(name, env);
    if (!program) continue;
    const keeper = spawn(program, args, { cwd: "/", env, stdio: ["pipe", "ignore", "ignore"] });
    keeper.on("error", () => {}).unref();
    keeper.stdin.on("error", () => {});
    return () => {
      keeper.stdin.destroy();
      keeper.kill();
    };
  }
  return () => {};
}
