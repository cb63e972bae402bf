import * as z from "zod";
import type { Workspace } from "../store/workspace.js";

/** What a tool is called on. */
export interface Target {
  workspace: Workspace;
  /** The folder as it was named, which may lie below the workspace's root. */
  dir: string;
  run?: string;
}

/** `refused` marks an answer that a model must not take for a success. */
export type ToolReply = string[] | { refused: string[] };

export interface Tool<Shape extends z.ZodRawShape = z.ZodRawShape> {
  description: string;
  input: Shape;
  readOnly?: true;
  /** It may run checks or agents, and so outlast a host's time limit. Calls that this maps alike are one call. */
  slow?(args: z.output<z.ZodObject<Shape>>): unknown;
  call(target: Target, args: z.output<z.ZodObject<Shape>>): Promise<ToolReply>;
}

export function tool<Shape extends z.ZodRawShape>(definition: Tool<Shape>): Tool {
  return definition;
}

export const byArguments = (args: object): object => args;

export const filled = z.string().refine((text) => text.trim() !== "", "It is empty");
export const text = z.string().optional();
export const texts = z.array(z.string()).optional();
