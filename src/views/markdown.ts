import { plain } from "./plain.js";

const MARKUP = /<(?=[a-z/!?])|!\[/gi;
/** What would open a heading, a list, a fence, a rule or a link's definition at the start of a line. */
const OPENS_BLOCK = /^(?:#+(?: |$)|[-+*](?: |$)|>|```|~~~|[-=_* ]+$|\[[ xX]\]|\[.*\]:)/;
/** Text without any of these needs no care, which is most text. */
const NEEDS_CARE = /[^ -;=-Z^-z—\u3001-\u9fff]|^[^a-zA-Z\u3001-\u9fff]| {2}| $|LONGRUN:|status board/i;

/** Someone's text as part of one line. It opens no block, tag, image or marker, and is otherwise as it was typed. */
export function inline(text: string): string {
  if (!NEEDS_CARE.test(text)) return text;
  return defused(text.replace(/\r?\n/g, " "))
    .replace(/\s+/g, " ")
    .trim()
    .replace(MARKUP, (found) => (found === "<" ? "&lt;" : "!\\["))
    .replace(OPENS_BLOCK, "\\$&")
    .replace(/^(\d+)([.)] )/, "$1\\$2");
}

/** A command, exactly. It must come before any `inline` text of its line, whose backticks could pair with its own. */
export function code(command: string): string {
  const text = defused(command).replaceAll("\n", " ");
  const fence = "`".repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0) + 1);
  return fence.length > 1 ? `${fence} ${text} ${fence}` : `\`${text}\``;
}

/** Commands to copy. It must not follow a list, which would take it for a paragraph of its own. */
export function codeBlock(commands: string[]): string {
  return defused(commands.join("\n")).replace(/^/gm, "    ");
}

/** Someone's text of several lines. Its lists stay lists. */
export function quote(text: string): string {
  const quoted = (line: string): string => {
    const bullet = /^\s*([-*+]|\d+[.)]) /.exec(line)?.[0] ?? "";
    return `> ${bullet.trimStart()}${inline(line.slice(bullet.length))}`.trimEnd();
  };
  return plain(text).trim().split("\n").map(quoted).join("\n");
}

export function list(items: string[]): string {
  return items.length > 0 ? `- ${items.join("\n- ")}` : "";
}

/** Nothing, when it has no content. */
export function section(heading: string, ...content: string[]): string {
  return content.some(Boolean) ? blocks(`## ${heading}`, ...content) : "";
}

export function blocks(...parts: string[]): string {
  return parts.filter(Boolean).join("\n\n");
}

/** Scripts look for the board's name and for our markers without parsing, so neither may appear in a text. */
function defused(text: string): string {
  return plain(text)
    .replace(/(LongRun)\s+(Status)\s+(Board)/gi, "$1-$2-$3")
    .replace(/LONGRUN:(?=[A-Z])/g, "LONGRUN: ");
}
