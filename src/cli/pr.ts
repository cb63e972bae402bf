import type { Command } from "commander";
import { EXIT, LongRunError } from "../core/errors.js";
import { ANSWER_KINDS } from "../core/pull-request.js";
import { proofLine } from "../core/pull-request-outcome.js";
import { placeOf } from "../core/pull-request-rules.js";
import { words } from "../core/words/index.js";
import { refuseAgents } from "../engine/open.js";
import type { PullRequest } from "../pr/github/snapshot.js";
import { statusOf } from "../pr/github/status.js";
import { proofOf } from "../pr/progress.js";
import { draftReview } from "../commands/run/pull-request.js";
import { askForReview, cleanUp, lookUp, type OpenFinding, openFindings, replyByHand } from "../pr/steps.js";
import { launchNew } from "../commands/run/launch.js";
import { plainLine } from "../views/plain.js";
import { here, type Reply, terminalSpeaker } from "./command.js";
import { settingsOf } from "./run-options.js";
import { missionFrom, seeOff } from "./start.js";
import { termsLines } from "./terms.js";

const say = terminalSpeaker();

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
      say("pr.dry-run"),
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
  const line = asked.status === "requested" ? say("pr.requested", { head }) : say("pr.in-flight");
  const hasCome = [undefined, "clean", "findings", "needs-human"].includes(asked.review);
  return {
    json: asked,
    lines: [line, ...(asked.review ? [say("pr.review-result", { result: asked.review })] : [])],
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
    lines: lines.length > 0 ? lines : [say("pr.nothing-open")],
  };
}

export async function reply(self: Command): Promise<Reply> {
  refuseDryRun(self);
  const { kind: written, text, file, after, trust } = self.optsWithGlobals();
  const [target = "", id = ""] = self.args;
  const kind = ANSWER_KINDS.find((known) => known === written);
  if (!kind) throw new LongRunError("bad-input", words("pr.bad-kind", { kinds: [...ANSWER_KINDS] }));
  if ((text ?? file) === undefined) throw new LongRunError("bad-input", words("pr.no-text"));
  const result = await replyByHand(here(), target, {
    id,
    kind,
    after,
    trust,
    text: text ?? (await missionFrom([], file)),
  });
  if (!("url" in result)) {
    const exit = result.status === "changed" ? EXIT.failed : EXIT.ok;
    return { json: result, lines: [say(`pr.replied.${result.status}`)], exit };
  }
  const why = result.thread;
  const fate = why && (why.endsWith("resolved") ? say("pr.thread-resolved") : say("pr.thread-open", { why }));
  return { json: result, lines: [say(`pr.replied.${result.status}`, result), ...(fate ? [fate] : [])] };
}

export async function cleanup(self: Command): Promise<Reply> {
  const results = await cleanUp(here(), self.args[0], self.optsWithGlobals());
  const lines = results.map(({ id, path, outcome, error = "" }) => plainLine(`${id} ${path}: ${outcome} ${error}`));
  return {
    json: { threads: results },
    lines: lines.length > 0 ? lines : [say("pr.nothing-outdated")],
    exit: results.some(({ outcome }) => outcome === "failed" || outcome === "not-permitted") ? EXIT.failed : EXIT.ok,
  };
}

/** `pr --dry-run reply …` parses, and must not write. */
function refuseDryRun(self: Command): void {
  if (self.optsWithGlobals().dryRun) throw new LongRunError("bad-input", words("pr.no-dry-run", { step: self.name() }));
}

function statusLines(pr: PullRequest, singleIteration: boolean): string[] {
  const { converged, ready, whyNotConverged, round, handOff, ...counts } = statusOf(pr, { singleIteration });
  const awaiting = counts.openThreadsAwaitingReply + counts.bodyFindingsAwaitingReply;
  return [
    say(`pr.status.${ready ? "ready" : converged ? "converged" : "open"}`, pr),
    ...whyNotConverged.map(({ code }) => `- ${say(`pr.obstacle.${code}`)}`),
    plainLine(say.text(proofLine(proofOf(pr)))),
    say("pr.status.counts", { reviews: round, open: counts.openThreadCount, awaiting }),
    ...handOff.map((finding) => say("pr.status.left", finding)),
  ];
}

function heading({ id, answer, owned, isOutdated, isThread, ...place }: OpenFinding): string {
  const standing = answer
    ? say("pr.finding.answered", answer)
    : say(owned ? "pr.finding.awaits" : "pr.finding.outsider");
  const notes = [standing, isOutdated && say("pr.finding.outdated"), !isThread && say("pr.finding.no-thread")];
  return plainLine(`${id} ${placeOf(place)} (${notes.filter(Boolean).join(", ")})`);
}
