import type { Command } from "commander";
import { EXIT, LongRunError } from "../core/errors.js";
import { ANSWER_KINDS } from "../core/pull-request.js";
import { placeOf, proofLine } from "../core/pull-request-rules.js";
import { refuseAgents } from "../engine/open.js";
import type { PullRequest } from "../pr/github/snapshot.js";
import { statusOf } from "../pr/github/status.js";
import { proofOf } from "../pr/progress.js";
import { draftReview } from "../commands/run/pull-request.js";
import { askForReview, cleanUp, lookUp, type OpenFinding, openFindings, replyByHand } from "../pr/steps.js";
import { launchNew } from "../commands/run/launch.js";
import { plainLine } from "../views/plain.js";
import { here, type Reply } from "./command.js";
import { settingsOf } from "./run-options.js";
import { missionFrom, seeOff } from "./start.js";
import { termsLines } from "./terms.js";

export async function review(self: Command): Promise<Reply> {
  const flags = self.opts();
  refuseAgents(here(), "start a run");
  const asked = { target: self.args[0], name: flags.name, settings: settingsOf(self), dryRun: flags.dryRun };
  const { pr, draft } = await draftReview(here(), asked);
  if (!flags.dryRun) return seeOff(await launchNew(draft), flags);
  const { trust, singleIteration } = draft.first.options;
  const findings = openFindings(pr, trust);
  return {
    json: { ...statusOf(pr, { singleIteration }), findings, dryRun: true },
    lines: [
      "Dry run: nothing was started or written.",
      ...termsLines(draft.first, draft.mission),
      ...statusLines(pr, singleIteration),
      ...findings.map(heading),
    ],
  };
}

export async function status(self: Command): Promise<Reply> {
  const { singleIteration = false } = self.optsWithGlobals();
  const { pr } = await lookUp(here(), self.args[0]);
  return { json: statusOf(pr, { singleIteration }), lines: statusLines(pr, singleIteration) };
}

export async function request(self: Command): Promise<Reply> {
  refuseDryRun(self);
  const asked = await askForReview(here(), self.args[0], self.opts().wait);
  const head = asked.headOid.slice(0, 7);
  const line = asked.status === "requested" ? `Copilot has begun to review ${head}.` : "A review is under way already.";
  const hasCome = [undefined, "clean", "findings", "needs-human"].includes(asked.review);
  return {
    json: asked,
    lines: [line, ...(asked.review ? [`The review: ${asked.review}.`] : [])],
    exit: hasCome ? EXIT.ok : EXIT.failed,
  };
}

export async function threads(self: Command): Promise<Reply> {
  const { pr } = await lookUp(here(), self.args[0]);
  const findings = openFindings(pr, self.optsWithGlobals().trust);
  const lines = findings.flatMap((finding) => {
    const said = finding.comments.map(({ author, body }) => `${author ?? "(deleted)"}: ${body}`);
    return [heading(finding), ...(finding.isThread ? said : [finding.text]).map((text) => text.replace(/^/gm, "  "))];
  });
  return {
    json: { number: pr.ref.number, url: pr.url, headOid: pr.headOid, findings },
    lines: lines.length > 0 ? lines : ["Nothing is open."],
  };
}

export async function reply(self: Command): Promise<Reply> {
  refuseDryRun(self);
  const { kind: written, text, file, after, trust } = self.optsWithGlobals();
  const [target = "", id = ""] = self.args;
  const kind = ANSWER_KINDS.find((known) => known === written);
  if (!kind) throw new LongRunError("bad-input", `--kind must be one of ${ANSWER_KINDS.join(", ")}.`);
  if ((text ?? file) === undefined) throw new LongRunError("bad-input", "Give the reply with --text or --file.");
  const result = await replyByHand(here(), target, {
    id,
    kind,
    after,
    trust,
    text: text ?? (await missionFrom([], file)),
  });
  if (!("url" in result)) {
    const why = result.status === "changed" ? "someone has spoken since. Read it again" : "the thread is resolved";
    return {
      json: result,
      lines: [`Nothing was posted: ${why}.`],
      exit: result.status === "changed" ? EXIT.failed : 0,
    };
  }
  const fate = result.thread?.endsWith("resolved") ? "is resolved" : `stays open (${result.thread})`;
  const posted = `${result.status === "posted" ? "Replied" : "It has our reply already"}: ${result.url}`;
  return { json: result, lines: [posted, ...(result.thread ? [`The thread ${fate}.`] : [])] };
}

export async function cleanup(self: Command): Promise<Reply> {
  const results = await cleanUp(here(), self.args[0], self.optsWithGlobals());
  const lines = results.map(({ id, path, outcome, error = "" }) => plainLine(`${id} ${path}: ${outcome} ${error}`));
  return {
    json: { threads: results },
    lines: lines.length > 0 ? lines : ["Copilot has no outdated thread open."],
    exit: results.some(({ outcome }) => outcome === "failed" || outcome === "not-permitted") ? EXIT.failed : EXIT.ok,
  };
}

/** `pr --dry-run reply …` parses, and must not write. */
function refuseDryRun(self: Command): void {
  if (!self.optsWithGlobals().dryRun) return;
  throw new LongRunError("bad-input", `\`pr ${self.name()}\` has no --dry-run. Look with \`longrun pr threads\`.`);
}

function statusLines(pr: PullRequest, singleIteration: boolean): string[] {
  const { converged, ready, whyNotConverged, round, handOff, ...counts } = statusOf(pr, { singleIteration });
  const verdict = converged ? `Converged, ${ready ? "and" : "but not"} ready` : "Not converged";
  const awaiting = counts.openThreadsAwaitingReply + counts.bodyFindingsAwaitingReply;
  return [
    `${verdict}: ${pr.url}`,
    ...whyNotConverged.map(({ message }) => `- ${message}`),
    proofLine(proofOf(pr)),
    `Reviews: ${round}. Open threads: ${counts.openThreadCount}. Awaiting an answer: ${awaiting}.`,
    ...handOff.map(({ url }) => `Left for you: ${url}`),
  ];
}

function heading({ id, answer, owned, isOutdated, isThread, ...place }: OpenFinding): string {
  const standing = answer ? `answered: ${answer.kind}` : owned ? "awaits an answer" : "to be escalated";
  const notes = [standing, isOutdated && "outdated", !isThread && "no thread"].filter(Boolean);
  return plainLine(`${id} ${placeOf(place)} (${notes.join(", ")})`);
}
