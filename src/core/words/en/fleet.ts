import { withFullStop } from "../../text.js";
import type { Words } from "../schema.js";
import type { Lines } from "../speaker.js";

type Unreached = { address: string; cause: string };
type Queue = { queue: string; address: string };

export const fleet = {
  "fleet.server": ({ address }: { address: string }) => `the Temporal server ${address}`,
  "fleet.remote": ({ url }: { url: string }) => `the remote ${url}`,
  "fleet.remote-of-worker": ({ worker }: { worker: string }) => `the remote of the worker ${worker}`,
  "fleet.no-server": () => "A worker needs a server. Name it: longrun fleet serve --temporal HOST:PORT",
  "fleet.no-packages": ({ side, install }: { side: string; install: string }) =>
    `A fleet's ${side} needs Temporal's packages beside LongRun. Install them (without -g if LongRun is a project's dependency): ${install}`,
  "fleet.bad-settings": ({ cause }: { cause: string }) =>
    `Temporal's settings cannot be used (${cause}). Give --temporal as HOST:PORT, and check the TEMPORAL_ variables.`,
  "fleet.server-unreached": ({ address, cause }: Unreached) =>
    `The Temporal server ${address} cannot be reached or used (${cause}). Check that it runs, and check --temporal, --namespace and the TEMPORAL_ variables.`,
  "fleet.remote-unreached": ({ url, cause }: { url: string; cause?: string }) =>
    `The remote ${url} cannot be reached (${cause ?? "it gave no answer in time"}). Check --remote, and that git can push there without asking for a password.`,
  "fleet.not-stopped": ({ address, cause }: Unreached, say) =>
    `The run is paused, but its agents on the fleet may still be at work: the Temporal server ${address} cannot be reached (${cause}). When it is back: ${say.command("stop")}`,
  "fleet.lost": ({ waited, whom, cause }: { waited: string; whom: Words; cause: string }, say) =>
    `For ${waited}, ${say.text(whom)} could not be reached (${cause}). Nothing is lost. When it is back: ${say.command("resume")}`,
  "fleet.untaken": (about: { task: string; waited: string; why: Words | string; isRefused: boolean }, say) =>
    `No worker has taken ${about.task} for ${about.waited}: ${withFullStop(say.text(about.why))} ${about.isRefused ? "Put that right" : "Start one with `longrun fleet serve`"}, then: ${say.command("resume")}`,
  "fleet.setup-failed": ({ failure }: { failure: string }, say) =>
    `${failure} Correct it with: ${say.command("resume", "--setup", "CMD")}`,
  "fleet.refs-left": ({ refs, url, cause }: { refs: string; url: string; cause: string }) =>
    `The refs under ${refs} could not be removed from the remote ${url}: ${cause}`,

  "fleet.fetching": () => "fetching the code",
  "fleet.setting-up": () => "running --setup",
  "fleet.working": () => "working",
  "fleet.sending": () => "sending the work back",
  "fleet.reconnecting": ({ whom, cause }: { whom: Words; cause: string }, say) =>
    `reconnecting to ${say.text(whom)} (${cause})`,
  "fleet.no-worker": ({ queue, address }: Queue) => `no worker is polling (queue ${queue} at ${address})`,
  "fleet.all-busy": ({ queue, address }: Queue) =>
    `no worker is polling for more work: all are busy, limited or gone (queue ${queue} at ${address})`,

  "fleet.other-version": ({ worker, own, wanted }: { worker: string; own: string; wanted: string }) =>
    `${worker} has LongRun ${own} and refuses the attempts of LongRun ${wanted}: install the same version on both`,
  "fleet.could-not-work": ({ worker, url, cause }: { worker: string; url: string; cause: string }) =>
    `${worker} could not work from ${url}: ${cause}`,
  "fleet.serving": (about: { worker: string; jobs: number; queue: string; address: string }) =>
    `Worker ${about.worker} takes ${about.jobs} at a time from the queue ${about.queue} at ${about.address}`,
  "fleet.took": ({ attempt }: { attempt: string }) => `Took ${attempt}`,
  "fleet.answered": ({ attempt, ending }: { attempt: string; ending: string }) => `Answered ${attempt}: ${ending}`,
  "fleet.resting": ({ until, why }: { until: string; why: string }) => `Taking no work until ${until}: ${why}`,
  "fleet.left": ({ worker, attempts }: { worker: string; attempts: number }) =>
    `Worker ${worker} has left. Attempts answered: ${attempts}`,
} satisfies Lines;
