/** A signal that fires `ms` after this one. It keeps no process alive. */
export function later(signal: AbortSignal, ms: number): AbortSignal {
  const delayed = new AbortController();
  signal.addEventListener("abort", () => setTimeout(() => delayed.abort(), ms).unref());
  return delayed.signal;
}
