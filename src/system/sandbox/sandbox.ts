/** What one process and its children may do. All paths are absolute. */
export interface Sandbox {
  write: string[];
  /** These win over `write`. */
  neverWrite: string[];
  /** These look empty, but for what `read` and `write` name inside them. */
  hide: string[];
  read: string[];
  /** `NAME`, `*.NAME`, or either with `:PORT`. */
  hosts: string[];
  /** Variables that are kept though they are named like a secret. */
  keepEnv: string[];
  setEnv: Record<string, string>;
  /** The process may ask for a worker's `longrun` commands to be run outside. */
  hasChannel?: boolean;
  /** Hears, once the process has ended, what it is known to have been refused. */
  onDenials?: (denials: Denial[]) => Promise<unknown>;
}

export interface Denial {
  kind: "write" | "forbidden" | "read" | "host" | "socket" | "env";
  target: string;
  /** What to allow, where that is not the target itself. */
  allow?: string;
}

/** For a temporary folder that the caller made for the process. With no sandbox, there is nothing to widen. */
export function alsoWriting(sandbox: Sandbox | undefined, ...folders: string[]): Sandbox | undefined {
  return sandbox && { ...sandbox, write: [...sandbox.write, ...folders] };
}
