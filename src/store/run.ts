import { cpSync, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { apply } from "../core/apply.js";
import { isDiskTrouble, LongRunError } from "../core/errors.js";
import type { JournalEntry, RunEvent } from "../core/events.js";
import { permissionsOf } from "../core/queries.js";
import type { RunState } from "../core/state.js";
import { iso } from "../core/time.js";
import { upgraded } from "../core/upgrade.js";
import { words } from "../core/words/index.js";
import { HeldTrees, treesNamedIn } from "../git/held-trees.js";
import { type Clock, systemClock } from "../system/clock.js";
import { namesIn, readIfThere, stampOf } from "../system/files.js";
import { withLock } from "../system/lock.js";
import { appendToCopy, appendToJournal, readJournal } from "./journal.js";
import { logActivity } from "./activity-log.js";
import { claimLatest, markActive } from "./pointers.js";
import { peekState, type RunFolder } from "./run-folder.js";
import { RunSecrets } from "./run-secrets.js";
import { DOCUMENTS, lastGoodState, makeFolders, serialize, writeCopy, writeStatus } from "./state-file.js";
import { makeFolder, requireInPlace } from "./workspace.js";

/** Beside the state, these come back after `git clean`. */
const KEPT = ["mission.md", "policy.json", "journal.jsonl", ...DOCUMENTS];

const HALTS: RunEvent["type"][] = ["run.paused", "run.blocked", "run.completed"];

/** A run on disk. `update` is the one way to change it: lock, read, apply, write. */
export class Run {
  readonly redact = (text: string): string => this.secrets.redact(text);
  readonly trees: HeldTrees;
  readonly secrets: RunSecrets;
  /** Set when `status.json` had to be restored. */
  restored = false;
  /** Fires when whoever opened the run wants its checks and sessions ended. */
  signal: AbortSignal = new AbortController().signal;
  /** Runs under the lock when the run ends or pauses, so that whoever sees the new state finds the files that go with it. */
  beforeHaltShows: (() => void | Promise<void>) | undefined;
  #state!: RunState;
  #stamp: string | undefined;
  /** The state is known to hold no placeholder of a secret. */
  #isWhole = false;
  #hasHeld = false;

  private constructor(
    readonly folder: RunFolder,
    readonly clock: Clock,
  ) {
    this.trees = new HeldTrees(folder);
    this.secrets = new RunSecrets(folder.workspace, folder.id);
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
    run.#state = run.secrets.outOfProse(first);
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
    return this.#adopt(state);
  }

  record(...events: RunEvent[]): Promise<RunState> {
    return this.update(() => events);
  }

  /** `decide` sees the present state, and nothing else can change it before its events are written. Keep it quick. */
  update(decide: (state: RunState) => RunEvent[] | Promise<RunEvent[]>): Promise<RunState> {
    if (this.folder.archived)
      throw new LongRunError("bad-input", words("git.archived-read-only", { id: this.folder.id }));
    return this.#locked(async () => {
      const before = await this.#load();
      if (!this.#isWhole) this.secrets.requireWhole(before);
      this.#isWhole = true;
      const events = await decide(before);
      if (events.length === 0) return before;
      await this.#holdTrees(before, events);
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
    return events.reduce((state, event) => apply(state, this.secrets.outOfProse(event), at), this.#state);
  }

  /** The journal after the given `journal.bytes`, up to the present state. Its secrets stay hidden. */
  journal(from = 0): JournalEntry[] {
    return readJournal(this.folder, from, this.#state.journal.bytes);
  }

  logActivity(entry: object): void {
    logActivity(this.folder, entry, this.clock.now());
  }

  /** A tree gets into the state only by an event. The state itself is looked at once, since 0.1 held less. */
  async #holdTrees(before: RunState, events: RunEvent[]): Promise<void> {
    // A note names no tree, and an agent waits for it.
    if (events.every(({ type }) => type === "note.added")) return;
    const isFirst = !this.#hasHeld;
    const saved = events.flatMap((event) => (event.type === "checkpoint.saved" ? event.checkpoint : []));
    for (const { tree } of [...(isFirst ? before.checkpoints : []), ...saved]) this.trees.isHeld(tree);
    await this.trees.hold(treesNamedIn(JSON.stringify(isFirst ? [before, events] : events)));
    this.#hasHeld = true;
  }

  #commit(folder: RunFolder, events: RunEvent[]): { lines: string; text: string } {
    const { entries, bytes } = this.#state.journal;
    const at = iso(this.clock.now());
    const lines = events
      .map((event, index) => `${this.secrets.hidden({ seq: entries + index + 1, at, ...event }, JSON.stringify)}\n`)
      .join("");
    const after = this.preview(events);
    const state = {
      ...after,
      journal: { entries: entries + events.length, bytes: appendToCopy(folder, bytes, lines) },
    };
    const text = this.secrets.hidden(state, serialize);
    if (entries === 0 || state.options !== this.#state.options)
      writeFileSync(join(folder.copyDir, "policy.json"), this.secrets.hidden(state, policyOf));
    writeCopy(folder, text);
    this.#state = state;
    return { lines, text };
  }

  async #load(): Promise<RunState> {
    if (this.#stamps() === this.#stamp) return this.#state;
    this.#adopt(peekState(this.folder) ?? (await this.#restore()));
    this.#stamp = this.#stamps();
    return this.#state;
  }

  #adopt(stored: RunState): RunState {
    const revealed = this.secrets.revealed(stored, serialize);
    this.#isWhole = revealed === stored;
    this.#state = upgraded(revealed);
    return this.#state;
  }

  async #restore(): Promise<RunState> {
    const { dir, copyDir } = this.folder;
    const state = await lastGoodState(this.folder);
    const text = serialize(state);
    this.#adopt(state);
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
}

/** `policy.json`: what the agents of this run may do, and the terms that it was started with. */
function policyOf({ options }: RunState): string {
  return `${JSON.stringify({ ...permissionsOf(options), options }, null, 2)}\n`;
}
