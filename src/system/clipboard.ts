import { spawnSync } from "node:child_process";

const PROGRAMS = [
  ["pbcopy"],
  ["wl-copy"],
  ["xclip", "-selection", "clipboard"],
  ["xsel", "--clipboard", "--input"],
  ["clip.exe"],
];

/** False when no clipboard took the text. */
export function copyToClipboard(text: string, env: NodeJS.ProcessEnv): boolean {
  // Some of these stay behind to serve the text, and would hold a pipe open.
  return PROGRAMS.some(
    ([program, ...args]) =>
      spawnSync(program!, args, { input: text, env, stdio: ["pipe", "ignore", "ignore"], timeout: 5_000 }).status === 0,
  );
}
