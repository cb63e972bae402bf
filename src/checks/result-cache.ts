import { appendFileSync, writeFileSync } from "node:fs";
import { readIfThere } from "../system/files.js";
import { redactor } from "../system/secrets.js";
import type { Reading } from "./command.js";

/** `isConfirmed`: it was red, and has been run once more. */
export type Known = Reading & { isConfirmed?: boolean };

/**
 * Results by tree and command, since a suite may take minutes. A green one is kept on disk for the next command.
 * A red one lasts only until the next session: installing a package or starting a service mends it on the same tree.
 */
export class ResultCache {
  #trees = new Map<string, Map<string, Known>>();
  #treeOnDisk: string | undefined;

  constructor(readonly file?: string) {
    for (const line of ((file && readIfThere(file)) ?? "").split("\n").slice(0, -1)) {
      try {
        const { tree, ...reading } = JSON.parse(line);
        this.#of(tree).set(reading.result.name, reading);
        this.#treeOnDisk = tree;
      } catch {
        // A torn line only means that the check runs again.
      }
    }
  }

  get(tree: string, command: string): Known | undefined {
    return this.#trees.get(tree)?.get(command);
  }

  set(tree: string, reading: Known, onDisk: boolean): void {
    this.#of(tree).set(reading.result.name, reading);
    const { name } = reading.result;
    if (!onDisk || !this.file || redactor(process.env)(name) !== name) return;
    const isAdded = reading.result.passed && tree === this.#treeOnDisk;
    (isAdded ? appendFileSync : writeFileSync)(
      this.file,
      reading.result.passed ? `${JSON.stringify({ tree, ...reading })}\n` : "",
    );
    this.#treeOnDisk = tree;
  }

  /** The two trees differ only in a mark that LongRun made. */
  carryOver(from: string, to: string): void {
    for (const reading of this.#of(from).values()) this.set(to, reading, reading.result.passed);
  }

  forgetRed(): void {
    for (const readings of this.#trees.values()) {
      for (const [command, { result }] of readings) if (!result.passed) readings.delete(command);
    }
  }

  forgetAll(): void {
    this.#trees.clear();
  }

  #of(tree: string): Map<string, Known> {
    if (!this.#trees.has(tree)) this.#trees.set(tree, new Map());
    if (this.#trees.size > 12) this.#trees.delete(this.#trees.keys().next().value!);
    return this.#trees.get(tree)!;
  }
}
