/** The file that a test's name starts with, as its runner gives it: relative to the folder that the runner ran in. */
export function fileOfTest(name: string): string | undefined {
  const first = name.replace(/^\|[^|]+\| /, "").split(/ > |::/, 1)[0]!;
  // Cargo names the binary before the file.
  return /^\w+ (\S+\.rs)$/.exec(first)?.[1] ?? /^.+\.([cm]?[jt]sx?|py|coffee|vue|svelte)$/.exec(first)?.[0];
}

/** Whether a test is in a file, module or package that is named in `unloaded`. */
export function isWithin(test: string, unloaded: string): boolean {
  // Where the compiler or a conftest.py fails, nothing runs.
  if (/ \(did not compile\)$|(^|\/)conftest\.py$/.test(unloaded)) return true;
  return test === unloaded || [" > ", "::", "."].some((mark) => test.startsWith(unloaded + mark));
}
