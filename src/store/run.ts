import { cpSync, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { apply } from "../core/apply.js";
import { isDiskTrouble, LongRunError } from "../core/errors.js";
import type { JournalEntry, RunEvent } from "../core/events.js";
import { permissionsOf } from "../core/queries.js";
import type { RunState } from "../core/state.js";
import { iso } from "../core/time.js";
import { type Clock, systemClock } from "../system/clock.js";
import { namesIn, readIfThere, stampOf } from "../system/files.js";
import { withLock } from "../system/lock.js";
import { redactor } from "../system/secrets.js";
import { appendToCopy, appendToJournal, readJournal } from "./journal.js";
import { logActivity } from "./activity-log.js";
import { claimLatest, markActive } from "./pointers.js";
import { peekState, type RunFolder } from "./run-folder.js";
import { DOCUMENTS, lastGoodState, makeFolders, serialize, writeCopy, writeStatus } from "./state-file.js";
import { makeFolder, requireInPlace } from "./workspace.js";

/** Beside the state, these come back after `git clean`. */
const KEPT = ["mission.md", "policy.json", "journal.jsonl", ...DOCUMENTS];

const HALTS: RunEvent["type"][] = ["run.paused", "run.blocked", "run.completed"];

// Fields that hold our own words and ids, which a secret that happens to be spelled alike must not alter.
const OURS =
  /^(type|kind|state|class|code|role|outcome|origin|evidence|mode|profile|id|task|dependsOn|tree|base|head|commit|runId)$/;

/** A run on disk. `update` is the one way to change it: lock, read, apply, write. */
export class Run {
  readonly redact: (text: string) => string;
  /** Set when `status.json` had to be restored. */
  restored = false;
  /** Fires when whoever opened the run wants its checks and sessions ended. */
  signal: AbortSignal = new AbortController().signal;
  /** Runs under the lock when the run ends or pauses, so that whoever sees the new state finds the files that go with it. */
  beforeHaltShows: (() => void | Promise<void>) | undefined;
  #state!: RunState;
  #stamp: string | undefined;

  private constructor(
    readonly folder: RunFolder,
    readonly clock: Clock,
  ) {
    this.redact = redactor(folder.workspace.env);
  }

  static async open(folder: RunFolder, clock = systemClock): Promise<Run> {
    const run = new Run(folder, clock);
    await run.refresh();
    return run;
  }

  /** The folder appears with its first state, so a kill on the way leaves no half of a run. */
  static async create(
    folder: RunFolder,
    first: RunState,
    mission: string,
    events: RunEvent[],
    clock = systemClock,
  ): Promise<Run> {
    const run = new Run(folder, clock);
    const draft = { ...folder, copyDir: `${folder.copyDir}.draft` };
    mkdirSync(draft.copyDir, { recursive: true });
    writeFileSync(join(draft.copyDir, "mission.md"), `${run.redact(mission)}\n`);
    run.#state = run.#withoutSecrets(first);
    run.#commit(draft, [{ type: "run.created", goal: first.goal }, ...events]);
    claimLatest(folder);
    renameSync(draft.copyDir, folder.copyDir);
    await run.refresh();
    run.restored = false;
    return run;
  }

  /** As of the last `refresh`, `record` or `update`. */
  get state(): RunState {
    return this.#state;
  }

  get mission(): string {
    const { dir, copyDir } = this.folder;
    return (readIfThere(join(copyDir, "mission.md")) ?? readIfThere(join(dir, "mission.md")) ?? this.state.goal).trim();
  }

  /** Sees what other processes have recorded. */
  async refresh(): Promise<RunState> {
    const stamp = this.#stamps();
    if (stamp === this.#stamp) return this.#state;
    const state = this.folder.archived ? await lastGoodState(this.folder) : peekState(this.folder);
    if (!state) return this.#locked(() => this.#load());
    this.#stamp = stamp;
    this.#state = state;
    return state;
  }

  record(...events: RunEvent[]): Promise<RunState> {
    return this.update(() => events);
  }

  /** `decide` sees the present state, and nothing else can change it before its events are written. Keep it quick. */
  update(decide: (state: RunState) => RunEvent[] | Promise<RunEvent[]>): Promise<RunState> {
    if (this.folder.archived) {
      throw new LongRunError("bad-input", `Run ${this.folder.id} is archived, and can only be read. Start a new one.`);
    }
    return this.#locked(async () => {
      const before = await this.#load();
      const events = await decide(before);
      if (events.length === 0) return before;
      const { lines, text } = this.#commit(this.folder, events);
      appendToJournal(this.folder, before.journal.bytes, lines);
      if (events.some(({ type }) => HALTS.includes(type))) await this.beforeHaltShows?.();
      if (before.options !== this.#state.options)
        cpSync(join(this.folder.copyDir, "policy.json"), join(this.folder.dir, "policy.json"));
      if (before.state !== this.#state.state) markActive(this.folder, this.#state);
      // Last, since whatever a kill leaves undone before it is made good when it is restored.
      writeStatus(this.folder, text);
      this.#stamp = this.#stamps();
      return this.#state;
    });
  }

  /** What the state would be after these events. */
  preview(events: RunEvent[]): RunState {
    const at = iso(this.clock.now());
    return events.reduce((state, event) => apply(state, this.#withoutSecrets(event), at), this.#state);
  }

  /** The journal after the given `journal.bytes`, up to the present state. */
  journal(from = 0): JournalEntry[] {
    return readJournal(this.folder, from, this.#state.journal.bytes);
  }

  logActivity(entry: object): void {
    logActivity(this.folder, entry, this.clock.now());
  }

  #commit(folder: RunFolder, events: RunEvent[]): { lines: string; text: string } {
    const { entries, bytes } = this.#state.journal;
    const at = iso(this.clock.now());
    const lines = events
      .map((event, index) => `${JSON.stringify({ seq: entries + index + 1, at, ...this.#withoutSecrets(event) })}\n`)
      .join("");
    const after = this.preview(events);
    const state = {
      ...after,
      journal: { entries: entries + events.length, bytes: appendToCopy(folder, bytes, lines) },
    };
    const text = serialize(state);
    if (entries === 0 || state.options !== this.#state.options)
      writeFileSync(join(folder.copyDir, "policy.json"), policyOf(state));
    writeCopy(folder, text);
    this.#state = state;
    return { lines, text };
  }

  async #load(): Promise<RunState> {
    if (this.#stamps() === this.#stamp) return this.#state;
    this.#state = peekState(this.folder) ?? (await this.#restore());
    this.#stamp = this.#stamps();
    return this.#state;
  }

  async #restore(): Promise<RunState> {
    const { dir, copyDir } = this.folder;
    const state = await lastGoodState(this.folder);
    const text = serialize(state);
    const found = readIfThere(join(dir, "status.json"));
    this.restored = existsSync(join(copyDir, "status.json"));
    try {
      makeFolders(this.folder);
      const [from, to] = this.restored ? [copyDir, dir] : [dir, copyDir];
      for (const name of KEPT.filter((kept) => existsSync(join(from, kept)))) {
        cpSync(join(from, name), join(to, name), { recursive: true, force: !DOCUMENTS.includes(name) });
      }
      if (found !== undefined && this.restored) writeFileSync(join(dir, "status.rejected.json"), this.redact(found));
      for (const name of namesIn(copyDir).filter((left) => left.startsWith("status.json.")))
        rmSync(join(copyDir, name));
      writeCopy(this.folder, text);
      markActive(this.folder, state);
      writeStatus(this.folder, text);
    } catch (error) {
      // On a full or read-only disk the state can still be read; the next write reports the cause.
      if (!isDiskTrouble(error)) throw error;
    }
    return state;
  }

  async #locked<T>(work: () => Promise<T>): Promise<T> {
    const { workspace } = this.folder;
    requireInPlace(workspace);
    makeFolder(workspace, workspace.privateDir);
    return withLock(join(workspace.privateDir, "state.lock"), work);
  }

  #stamps(): string {
    return [this.folder.dir, this.folder.copyDir].map((dir) => stampOf(join(dir, "status.json"))).join();
  }

  #withoutSecrets<T>(value: T): T {
    const clean = (key: string, field: unknown): unknown =>
      typeof field === "string" && !OURS.test(key) ? this.redact(field) : field;
    const text = JSON.stringify(value);
    return this.redact(text) === text ? value : JSON.parse(text, clean);
  }
}

/** `policy.json`: what the agents of this run may do, and the terms that it was started with. */
function policyOf({ options }: RunState): string {
  return `${JSON.stringify({ ...permissionsOf(options), options }, null, 2)}\n`;
}
