/** Fires on Ctrl-C, SIGTERM or a closed terminal, in place of ending the process. */
export function untilInterrupted(): AbortSignal {
  const interrupted = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => interrupted.abort());
  return interrupted.signal;
}
