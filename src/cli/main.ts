/** The command's entry. A hook runs on every tool call of a host, so it does not wait for the parser to load. */
export async function main(args: string[]): Promise<void> {
  const [first, event, ...rest] = args;
  const isHook = first === "hook" && ![event, ...rest].some((word) => word === "--help" || word === "-h");
  if (isHook) return (await import("../hosts/hooks/main.js")).hook(event);
  // A reader that has seen enough, such as `head`, is no fault, and must not end a run in the foreground.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  await (await import("./command-line.js")).runCommandLine(args);
}
