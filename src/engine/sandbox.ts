import { LongRunError } from "../core/errors.js";
import type { Options } from "../core/options.js";
import type { Order } from "../roles/session.js";
import type { Workspace } from "../store/workspace.js";
import type { Sandbox } from "../system/sandbox/sandbox.js";

/** The sandbox of a session, or with no `session` that of a check. There is none unless the options ask for it. */
export function sandboxFor(
  options: Options,
  _workspace: Workspace,
  _cwd: string,
  _session?: Pick<Order, "agent" | "role">,
): Sandbox | undefined {
  if (options.sandbox) throw new LongRunError("missing-prerequisite", "This build has no sandbox.");
  return undefined;
}

/** Throws, with the cause and the fix, unless the sandbox that the options ask for can start here. */
export async function requireSandbox(options: Options, workspace: Workspace): Promise<void> {
  sandboxFor(options, workspace, workspace.root);
}
