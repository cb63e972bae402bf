import { type DataFormat, listUnder } from "../data/list.js";

/** A feature list: each has a `description`, `steps` and `passes`. */
export const features: DataFormat = { find: (value) => listUnder(value, "features"), doneKey: "passes" };
