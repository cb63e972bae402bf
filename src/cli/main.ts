/** The command's entry. A hook runs on every tool call of a host, so it does not wait for the parser to load. */
export async function main(args: string[]): Promise<void> {
  const [first, event, ...rest] = args;
  const isHook = first === "hook" && ![event, ...rest].some((word) => word === "--help" || word === "-h");
  // A hook that fails would hold up its host, and there can be no run for it to serve.
  if (process.platform === "win32") return isHook ? undefined : refuseWindows(args.includes("--json"));
  if (isHook) return (await import("../hosts/hooks/main.js")).hook(event);
  // A reader that has seen enough, such as `head`, is no fault, and must not end a run in the foreground.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  // In a sandbox the run cannot be written, so a worker's commands are run outside it.
  const channel = process.env.LONGRUN_CHANNEL;
  if (channel && (await (await import("../system/sandbox/channel.js")).sendOut(args, channel))) return;
  await (await import("./command-line.js")).runCommandLine(args);
}

async function refuseWindows(json: boolean): Promise<void> {
  const { languageOfLocale, speaker, words } = await import("../core/words/index.js");
  const said = words("agents.windows");
  process.stderr.write(`longrun: ${speaker(languageOfLocale(process.env)).text(said)}\n`);
  if (json)
    process.stdout.write(`${JSON.stringify({ error: { code: "missing-prerequisite", message: said.message } })}\n`);
  process.exitCode = 2;
}
