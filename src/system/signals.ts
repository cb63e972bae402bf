/** Fires on Ctrl-C, SIGTERM or a closed terminal, in place of ending the process. */
export function untilInterrupted(): AbortSignal {
  const interrupted = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => interrupted.abort());
  return interrupted.signal;
}

/** For a process whose work is over. gRPC cannot close a connection that was never answered, and that would keep it alive. */
export function leaveSoon(): void {
  process.stdout.write("", () => setTimeout(() => process.exit(), 300).unref());
}
