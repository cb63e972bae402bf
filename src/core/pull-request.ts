import * as z from "zod";

/** Where the review of a pull request stands. */
export const PullRequest = z.object({
  url: z.string(),
  /** One line for each finished round. */
  rounds: z.array(z.object({ round: z.number(), summary: z.string() })),
  /** Set when the review loop is over. */
  outcome: z.object({ code: z.string(), message: z.string() }).optional(),
});
export type PullRequest = z.infer<typeof PullRequest>;
