import { closeSync, ftruncateSync, mkdirSync, openSync, writeSync } from "node:fs";
import { dirname } from "node:path";
import { redactingSink } from "./secrets.js";

export interface CappedLog {
  stdout: (chunk: Buffer) => void;
  stderr: (chunk: Buffer) => void;
  close(): void;
}

export interface BoundedText {
  write: (chunk: Buffer) => void;
  /** Call it when the output has ended. */
  text(): string;
}

const LOG_BYTES = 4 * 1024 * 1024;
const REFRESH_MS = 1000;

/**
 * A file of raw output, without secrets, that keeps the start and the end and says how much it cut.
 * It is written as output arrives; once it is full, its end is refreshed about once a second.
 */
export function openCappedLog(path: string, env: NodeJS.ProcessEnv, maxBytes = LOG_BYTES): CappedLog {
  mkdirSync(dirname(path), { recursive: true });
  const file = openSync(path, "w");
  const half = Math.ceil(maxBytes / 2);
  const end = new LastBytes(half);
  let size = 0;
  let refresh: NodeJS.Timeout | undefined;
  const writeEnd = () => {
    refresh = undefined;
    ftruncateSync(file, half + writeAt(file, end.withNotice(), half));
  };
  const write = (chunk: Buffer) => {
    if (size < 2 * half) writeAt(file, chunk.subarray(0, 2 * half - size), size);
    end.add(chunk.subarray(Math.max(0, half - size)));
    size += chunk.length;
    if (size > 2 * half) refresh ??= setTimeout(quietly, REFRESH_MS, writeEnd);
  };
  const [stdout, stderr] = [redactingSink(env, write), redactingSink(env, write)];
  return {
    stdout: (chunk) => stdout.write(chunk),
    stderr: (chunk) => stderr.write(chunk),
    close() {
      try {
        stdout.flush();
        stderr.flush();
        if (size > 2 * half) writeEnd();
      } finally {
        clearTimeout(refresh);
        closeSync(file);
      }
    },
  };
}

/** Collects output in memory in the same way. The secrets of `env` go first, so that the cut cannot halve one. */
export function boundedText(maxBytes: number, env: NodeJS.ProcessEnv = {}): BoundedText {
  const half = Math.ceil(maxBytes / 2);
  const start: Buffer[] = [];
  const end = new LastBytes(half);
  let room = half;
  const sink = redactingSink(env, (chunk) => {
    if (room > 0) start.push(chunk.subarray(0, room));
    end.add(chunk.subarray(room));
    room = Math.max(0, room - chunk.length);
  });
  return {
    write: (chunk) => sink.write(chunk),
    text() {
      sink.flush();
      return Buffer.concat([...start, end.withNotice()]).toString();
    },
  };
}

/** A ring that holds the last `capacity` bytes of all that was added. */
class LastBytes {
  private ring = Buffer.alloc(0);
  private added = 0;

  constructor(private readonly capacity: number) {}

  add(chunk: Buffer): void {
    if (chunk.length > 0 && this.added === 0) this.ring = Buffer.alloc(this.capacity);
    for (let from = 0; from < chunk.length; ) {
      const copied = chunk.copy(this.ring, this.added % this.capacity, from);
      from += copied;
      this.added += copied;
    }
  }

  withNotice(): Buffer {
    if (this.added <= this.capacity) return this.ring.subarray(0, this.added);
    const seam = this.added % this.capacity;
    const notice = Buffer.from(`\n[… ${this.added - this.capacity} bytes cut …]\n`);
    return Buffer.concat([notice, this.ring.subarray(seam), this.ring.subarray(0, seam)]);
  }
}

function writeAt(file: number, bytes: Buffer, position: number): number {
  return writeSync(file, bytes, 0, bytes.length, position);
}

/** A timer has nobody to throw to; `close` makes the same write, and does. */
function quietly(write: () => void): void {
  try {
    write();
  } catch {}
}
