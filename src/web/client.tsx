import { render } from "preact";
import { speaker, words } from "../core/words/index.js";
import type { ActionRequest } from "./actions.js";
import { Page, titleOf } from "./page.js";
import { type Outcome, type Shown, type Update, urlOf } from "./shown.js";

const POLL_MS = 600;
const PATIENCE_MS = 15_000;
const OUTCOME_MS = 10_000;

const root = document.getElementById("page")!;
let shown: Shown = JSON.parse(root.dataset.shown!);
let pollNow = (): void => {};

root.replaceChildren();
show({ send, askToNotify: globalThis.Notification?.permission === "default" ? askToNotify : undefined });
document.getElementById(location.hash.slice(1))?.scrollIntoView();
for (;;) {
  await new Promise<void>((resolve) => setTimeout((pollNow = resolve), POLL_MS));
  show(await poll());
}

function show(news: Partial<Shown>): void {
  if (news.view) notifyOf(news.view);
  shown = { ...shown, ...news };
  // The address names the run, so that the page stays with it when another one starts.
  if (shown.view.report && !location.search.includes("run=")) history.replaceState(null, "", urlOf(shown, "/"));
  document.title = titleOf(shown);
  render(<Page shown={shown} />, root);
}

async function poll(): Promise<Partial<Shown>> {
  try {
    const response = await fetch(`/update${location.search}&seen=${shown.stamp}`, {
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    if (response.status === 401) return { lost: "restarted" };
    return { ...((await response.json()) as Update), lost: undefined };
  } catch {
    return { lost: "gone" };
  }
}

async function send(request: Omit<ActionRequest, "run">): Promise<Outcome> {
  const body = JSON.stringify({ ...request, run: shown.view.report!.runId });
  const outcome: Outcome = await fetch(urlOf(shown, "/act"), { method: "POST", body })
    .then((response) => response.json())
    .catch(() => ({ kind: "refused", ...words("page.not-sent") }));
  // A refusal is shown at its form, which stays. Work that fails its checks on approval loses that form.
  show({ outcome: outcome.kind === "refused" && request.action !== "approve" ? undefined : outcome });
  setTimeout(() => shown.outcome === outcome && show({ outcome: undefined }), OUTCOME_MS);
  pollNow();
  return outcome;
}

function askToNotify(): void {
  void Notification.requestPermission().then(() => show({ askToNotify: undefined }));
}

/** Tells of each run that has just come to need the user. The tag keeps several tabs from telling it twice. */
function notifyOf({ runs, language }: Shown["view"]): void {
  if (globalThis.Notification?.permission !== "granted") return;
  for (const { id, name, needsUser } of runs) {
    if (!needsUser || shown.view.runs.some((old) => old.id === id && old.needsUser)) continue;
    new Notification(speaker(language)("page.run-needs-you", { name }), { tag: id }).onclick = () => {
      focus();
      if (id !== shown.view.report?.runId) location.assign(urlOf(shown, "/", { run: id }));
    };
  }
}
