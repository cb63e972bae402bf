import { openRun } from "../engine/open.js";
import { SupervisorLock } from "../store/supervisor-lock.js";
import { workspaceAt } from "../store/workspace.js";
import { leaveSoon } from "../system/signals.js";
import { Halt, TERMINATED } from "../engine/halt.js";
import { supervise } from "./supervise.js";

// The process that `detach` starts: in the workspace, with the run's id, and with the lock as its descriptor 3.
const stop = new AbortController();
for (const name of ["SIGINT", "SIGHUP"]) process.on(name, () => stop.abort());
process.on("SIGTERM", () => stop.abort(new Halt(TERMINATED)));
const workspace = workspaceAt(process.cwd(), process.env);
void openRun(workspace, process.argv[2])
  .then((run) => supervise(run, new SupervisorLock(workspace, 3), stop.signal))
  .then(leaveSoon);
