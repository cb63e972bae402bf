import type { Language } from "../options.js";
import { someOf } from "../text.js";
import type { en } from "./en/index.js";
import { lineOf } from "./line-of.js";
import type { Words } from "./schema.js";
import { quoted, type Speaker } from "./speaker.js";

export type { Words };
export type LineId = keyof typeof en;

type FieldsOf<Id extends LineId> = Parameters<(typeof en)[Id]>[0];
type Fields<Id extends LineId> = FieldsOf<Id> extends void ? [] : [fields: FieldsOf<Id>];

/** Puts a line of the catalogue into the reader's language. */
export interface Say extends Speaker {
  <Id extends LineId>(id: Id, ...fields: Fields<Id>): string;
  language: Language;
}

/** A line with its fields, to be stored or thrown now and shown later. Fields must be plain JSON. */
export function words<Id extends LineId>(id: Id, ...fields: Fields<Id>): Words {
  return { message: english(id, ...fields), line: { id, fields: fields[0] } };
}

/** With `run`, every command names that run. `onCommand` hears each command that a line gives. */
export function speaker(language: Language, run?: string, onCommand?: (command: string) => void): Say {
  const line = (id: string, fields?: unknown): string => lineOf(language, id)!(fields as never, say);
  const say: Say = Object.assign(line, {
    language,
    text(said: Words | string): string {
      if (typeof said === "string") return said;
      return said.line && lineOf(language, said.line.id) ? line(said.line.id, said.line.fields) : said.message;
    },
    command(...args: string[]): string {
      const command = ["longrun", ...args, ...(run ? ["--run", run] : [])].map(quoted).join(" ");
      onCommand?.(command);
      return command;
    },
    list(names: string[], most = 3): string {
      if (language === "en") return someOf(names, most);
      return `${names.slice(0, most).join("、")}${names.length > most ? ` 等 ${names.length} 项` : ""}`;
    },
  });
  return say;
}

export const english = speaker("en");

/** The commands that these words tell the user to type, in order. */
export function commandsIn(said: Words, run?: string): string[] {
  const commands: string[] = [];
  speaker("en", run, (command) => commands.push(command)).text(said);
  return commands;
}

export function languageOfLocale({ LC_ALL, LC_MESSAGES, LANG }: NodeJS.ProcessEnv): Language {
  return /^zh/i.test(LC_ALL || LC_MESSAGES || LANG || "") ? "zh" : "en";
}
