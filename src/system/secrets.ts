const SECRET_NAME = /KEY|TOKEN|SECRET|PASSWORD/i;
/** Holds the name of a git setting, such as `core.editor`. */
const GIT_SETTING = /^GIT_CONFIG_KEY_\d+$/;
const SHORTEST_SECRET = 8;

/** Values that a run's commands hold, and that the environment may no longer have. */
const remembered = new Map<string, string>();

/** From now on this process takes the value for a secret, whatever its variable says. */
export function keepHiding(name: string, secret: string): void {
  remembered.set(secret, name);
}

/** Returns a function that puts `${NAME}`, or what `placeholder` gives, in place of each secret of this environment. */
export function redactor(
  env: NodeJS.ProcessEnv,
  placeholder: (name: string, secret: string) => string = asVariable,
): (text: string) => string {
  const secrets = secretsOf(env);
  if (secrets.size === 0) return (text) => text;
  const pattern = anyOf(secrets.keys());
  return (text) => text.replace(pattern, (secret) => placeholder(secrets.get(secret)!, secret));
}

function asVariable(name: string): string {
  return `\${${name}}`;
}

export interface Sink {
  write(chunk: Buffer): void;
  /** Passes on what was held back. */
  flush(): void;
}

/** The same for a stream. Bytes that may be the start of a secret are held back until the next chunk settles it. */
export function redactingSink(env: NodeJS.ProcessEnv, write: (chunk: Buffer) => void): Sink {
  // Latin-1 has one character a byte, so a chunk may end anywhere and need not be text at all.
  const bytesOf = (text: string) => Buffer.from(text).toString("latin1");
  const secrets = new Map([...secretsOf(env)].map(([secret, name]) => [bytesOf(secret), bytesOf(asVariable(name))]));
  const values = [...secrets.keys()];
  const pattern = anyOf(values);
  let held = "";
  const release = (text: string, upTo: number) => {
    let clean = "";
    let from = 0;
    for (const { 0: secret, index } of text.matchAll(pattern)) {
      if (index >= upTo) break;
      clean += text.slice(from, index) + secrets.get(secret);
      from = index + secret.length;
    }
    held = text.slice(Math.max(from, upTo));
    write(Buffer.from(clean + text.slice(from, upTo), "latin1"));
  };
  return {
    write(chunk) {
      // Done with no secrets too: making text lets V8 free old chunks in time, which keeps peak memory low.
      const text = held + chunk.toString("latin1");
      const upTo = Math.min(text.length, ...values.map((secret) => startOfUnfinished(secret, text)));
      if (held === "" && upTo === text.length && text.search(pattern) < 0) write(chunk);
      else release(text, upTo);
    },
    flush: () => release(held, held.length),
  };
}

/** Each secret, as it is and as JSON writes it, with the name of its variable. */
function secretsOf(env: NodeJS.ProcessEnv): Map<string, string> {
  const secrets = new Map(remembered);
  for (const [name, value = ""] of Object.entries(env)) {
    if (value.length >= SHORTEST_SECRET && SECRET_NAME.test(name) && !GIT_SETTING.test(name)) secrets.set(value, name);
  }
  return new Map([
    ...secrets,
    ...[...secrets].map(([value, name]) => [JSON.stringify(value).slice(1, -1), name] as const),
  ]);
}

const NEVER = "(?!)";

/** Longest first, since one secret may begin with another. */
function anyOf(values: Iterable<string>): RegExp {
  const longestFirst = [...values].sort((a, b) => b.length - a.length);
  const literals = longestFirst.map((value) => value.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return new RegExp(literals.join("|") || NEVER, "g");
}

function startOfUnfinished(secret: string, text: string): number {
  let at = Math.max(0, text.length - secret.length + 1);
  while (at < text.length && !(text[at] === secret[0] && secret.startsWith(text.slice(at)))) at++;
  return at;
}
