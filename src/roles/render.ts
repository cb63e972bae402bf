import { randomUUID } from "node:crypto";
import Mustache from "mustache";
import material from "./prompts/material.md?raw";

export const LANGUAGE_NAMES = { en: "English", zh: "Simplified Chinese" };

/** Text from agents or strangers, for a template's `{{> material}}`. */
export interface Material {
  heading: string;
  text: string;
}

export function render(template: string, view: object): string {
  // Material cannot forge a mark that it could not know.
  const mark = `=====${randomUUID().slice(0, 8)}`;
  return Mustache.render(template, { ...view, mark }, { material }, { escape: String });
}

/** The opening of a text, within a number of bytes. */
export function clip(text: string, bytes: number): string {
  if (Buffer.byteLength(text) <= bytes) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(Math.max(0, bytes - 3)));
  return `${text.slice(0, read)}…`;
}
