import { byPriority, type DataFormat, listUnder } from "../data/list.js";

/** Ralph's prd.json. */
export const prd: DataFormat = {
  find: (value) => listUnder(value, "userstories"),
  doneKey: "passes",
  arrange: byPriority,
};
