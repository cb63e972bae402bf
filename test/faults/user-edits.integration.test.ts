import { afterAll, test } from "vitest";
import { hasGh } from "../support/fake-github.mjs";
import { fuzzing } from "../support/fuzzing.mjs";
import { MODES, Story } from "./user-story.js";

// The long form tells 1,000 stories. To tell one again, give its name to `-t`.

const { seed, numRuns } = fuzzing(20);
const modes = hasGh("a user's edits beside --pr") ? MODES : MODES.filter((mode) => mode !== "--pr");
const stories = Array.from({ length: numRuns }, (_, index) => [index + 1, modes[index % modes.length]]);
const counts = { held: 0, broke: 0 };
const met = {};

test.each(stories)(
  "story %i: the user's work stays theirs (%s)",
  async (number, mode) => {
    const story = new Story(seed + number, mode);
    try {
      await story.tell();
      counts.held += 1;
    } catch (error) {
      counts.broke += 1;
      console.log(`Story ${number} (${mode}) broke: ${error.message}\n${story.log.join("\n")}`);
      throw error;
    } finally {
      for (const name of story.met) met[name] = (met[name] ?? 0) + 1;
      if (process.env.LONGRUN_FAULTS) process.stdout.write(`After story ${number}: ${JSON.stringify(counts)}\n`);
    }
  },
  600_000,
);

afterAll(() => {
  if (process.env.LONGRUN_FAULTS) console.log(JSON.stringify(met));
});
