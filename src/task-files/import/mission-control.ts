import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import * as z from "zod";
import { LongRunError } from "../../core/errors.js";
import { words } from "../../core/words/index.js";
import { readDataFile } from "../data-file.js";
import { outlineOf } from "../markdown/outline.js";
import { type ImportedNote, type ImportedProject, optionalText, stepsFromBoxes, tasksFromSteps } from "./imported.js";

/** Agents wrote these files as well as scripts, so an entry may be text or an object that has some. */
const Named = z.union([
  z.string(),
  z
    .record(z.string(), z.unknown())
    .transform((entry) => entry.path ?? entry.title ?? entry.name ?? entry.message ?? entry.id)
    .pipe(z.string()),
]);
const Status = z.object({
  state: z.string(),
  summary: z.string().nullish(),
  profile: z.enum(["coding", "research", "office"]).optional().catch(undefined),
  deliverables: z.array(Named).nullish(),
  completedWorkstreams: z.array(Named).nullish(),
  activeWorkstreams: z.array(Named).nullish(),
  lastError: Named.nullish().catch(undefined),
});
const SourceLine = z.object({ url: z.string(), title: z.string().nullish() });

/** The board shows phases as boxes, which are no tasks. */
const STATUS_BOARD = /<!--\s*LONGRUN:STATUS:START\s*-->.*?(<!--\s*LONGRUN:STATUS:END\s*-->|$)/gs;

/** `.copilot-mission-control/`, or one run's folder inside it. */
export function importMissionControl(dir: string): ImportedProject {
  const run = existsSync(join(dir, "status.json")) ? dir : currentRun(dir);
  const status = readDataFile(join(run, "status.json"), Status);
  const boxes = ["task-list.md", "plan.md"].flatMap((name) =>
    stepsFromBoxes(outlineOf(optionalText(join(run, name)).replace(STATUS_BOARD, "")).items),
  );
  const notes: ImportedNote[] = [];
  if (status.summary) notes.push({ kind: "progress", text: status.summary });
  if (status.state === "blocked" && status.lastError) notes.push({ kind: "blocker", text: status.lastError });
  return {
    goal: optionalText(join(run, "mission.md")).trim() || status.summary || basename(run),
    tasks: tasksFromSteps([
      ...(status.completedWorkstreams ?? []).map((title) => ({ title, done: true })),
      ...(status.activeWorkstreams ?? []).map((title) => ({ title, done: false })),
      ...boxes,
    ]),
    deliverables: status.deliverables ?? [],
    ...(status.profile && { profile: status.profile }),
    notes,
    sources: sourcesIn(join(run, "sources.jsonl")),
  };
}

/** The active run, else the latest. Their ids are matched against the folders and never used as a path. */
function currentRun(dir: string): string {
  const runs = join(dir, "runs");
  const names = existsSync(join(runs, "/")) ? readdirSync(runs).sort() : [];
  const ids = names.filter((name) => existsSync(join(runs, name, "status.json")));
  const pointed = ["active-run-id", "latest-run-id"].map((name) => optionalText(join(dir, "state", name)).trim());
  const id = pointed.find((each) => ids.includes(each)) ?? ids.at(-1);
  if (id) return join(runs, id);
  throw new LongRunError("bad-input", words("task-file.no-run-to-import", { path: runs }));
}

function sourcesIn(path: string): ImportedProject["sources"] {
  const byUrl = new Map<string, ImportedProject["sources"][number]>();
  for (const [index, line] of optionalText(path).split("\n").entries()) {
    if (!line.trim()) continue;
    try {
      const { url, title } = SourceLine.parse(JSON.parse(line));
      if (!byUrl.get(url)?.title) byUrl.set(url, { url, ...(title && { title }) });
    } catch (cause) {
      throw new LongRunError("bad-input", words("task-file.bad-source-line", { place: `${path}:${index + 1}` }), {
        cause,
      });
    }
  }
  return [...byUrl.values()];
}
