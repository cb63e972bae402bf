export interface Start {
  command: string;
  args: string[];
  cwd: string;
  temp: string;
  /** A file to write to once the sandbox stands. */
  started: string;
  /** Ports of this machine that are to be reached at the same number inside. */
  ports: number[];
  /** Only on Linux, where the sandbox has a loopback of its own. */
  socat?: string;
  mark: string;
}

/** Where the library's proxy listens inside a sandbox on Linux. */
export const PROXY_PORT = 3128;
const WAITS = 500;

/** The first thing that runs inside. It ends by becoming the program. */
export function startScript({ command, args, cwd, temp, started, ports, socat, mark }: Start): string {
  return [
    `cd ${quoted(cwd)} || exit`,
    // The library would also send private networks past the proxy, where there is no route to them.
    "export NO_PROXY=localhost,127.0.0.1,::1 no_proxy=localhost,127.0.0.1,::1",
    `export TMPDIR=${quoted(temp)} CLAUDE_CODE_TMPDIR=${quoted(temp)}`,
    ...(socat ? forwarding(socat, ports) : []),
    `echo yes > ${quoted(started)}`,
    `export ${quoted(mark)}`,
    `exec ${[command, ...args].map(quoted).join(" ")}\n`,
  ].join("\n");
}

/** Programs go straight to loopback, as they must to reach a test's own server, so these ports are led to the proxy. */
function forwarding(socat: string, ports: number[]): string[] {
  const isListening = (port: number) =>
    `grep -qs ':${port.toString(16).toUpperCase().padStart(4, "0")} 0*:0000 0A' /proc/net/tcp /proc/net/tcp6`;
  return [
    'login=${HTTP_PROXY#http://}; login=$(printf %s "${login%@*}" | sed "s/%2B/+/g; s/%2F/\\//g; s/%3D/=/g")',
    ...ports.map(
      (port) =>
        `(${quoted(socat)} TCP4-LISTEN:${port},bind=127.0.0.1,fork,reuseaddr ` +
        `"PROXY:localhost:127.0.0.1:${port},proxyport=${PROXY_PORT},proxyauth=$login" </dev/null >/dev/null 2>&1 &)`,
    ),
    `waits=0; until ${[PROXY_PORT, ...ports].map(isListening).join(" && ")} || [ $((waits += 1)) -gt ${WAITS} ]`,
    "do sleep 0.01; done",
  ];
}

function quoted(word: string): string {
  return `'${word.replaceAll("'", "'\\''")}'`;
}
