/** What one process and its children may do. All paths are absolute. */
export interface Sandbox {
  write: string[];
  /** These win over `write`. */
  neverWrite: string[];
  /** Credentials, which `read` can open again. */
  hide: string[];
  read: string[];
  /** Nothing opens these. */
  neverRead: string[];
  hosts: string[];
  /** Variables that are kept though they are named like a secret. */
  keepEnv: string[];
  onDenial?: (denial: Denial) => void;
}

export interface Denial {
  access: "write" | "read" | "host" | "env";
  target: string;
}

/** For a temporary folder that the caller made for the process. With no sandbox, there is nothing to widen. */
export function alsoWriting(sandbox: Sandbox | undefined, ...folders: string[]): Sandbox | undefined {
  return sandbox && { ...sandbox, write: [...sandbox.write, ...folders] };
}
