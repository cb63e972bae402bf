import * as z from "zod";

/**
 * Something that LongRun says. `line` names a line of the catalogue and holds its fields, so it can be shown in any
 * language; `message` is the same in English, for scripts. A user's own text, or a run of 0.1, has only the message.
 */
export const Words = z.object({
  message: z.string(),
  line: z.object({ id: z.string(), fields: z.unknown().optional() }).optional(),
});
export type Words = z.infer<typeof Words>;
