import { messageOf } from "../../core/errors.js";
import { Options } from "../../core/options.js";
import type { Workspace } from "../../store/workspace.js";
import { agents, model } from "./agents.js";
import type { DoctorRequest, Finding, Probe } from "./probe.js";
import { selfTest } from "./self-test.js";
import { configuration, gh, git, node, notifications, sandbox } from "./system.js";
import { readConfig } from "../run/options.js";

/** Looks at everything that a night's run depends on, in the hosts too. It asks no model. */
export async function doctor(request: DoctorRequest, hosts: Probe): Promise<{ ok: boolean; checks: Finding[] }> {
  // In the order in which they are shown. They run at once, and each bounds its own time.
  const probes = { node, git, configuration, agents, model, sandbox, hosts, gh, notifications, selfTest };
  const subject = { ...request, options: configuredOptions(request.workspace) };
  const run = async ([name, probe]: [string, Probe]): Promise<Finding[]> => {
    try {
      return await probe(subject);
    } catch (error) {
      return [{ name, state: "failed", detail: messageOf(error), fix: request.say("doctor.fix-and-repeat") }];
    }
  };
  const checks = (await Promise.all(Object.entries(probes).map(run))).flat();
  return { ok: checks.every(({ state }) => state !== "failed"), checks };
}

function configuredOptions(workspace: Workspace): Options {
  try {
    return Options.parse(readConfig(workspace));
  } catch {
    // The probe of the configuration says what is wrong with it.
    return Options.parse({});
  }
}
