import { keyNamed } from "../data/keys.js";
import { type DataFormat, listUnder } from "../data/list.js";
import { isIssueList } from "./issues.js";

/** LongRun's own form, a bare list, and ralphy's tasks.yaml, whose `parallel_group` orders the work. */
export const native: DataFormat = {
  find: (value) => (Array.isArray(value) && !isIssueList(value) ? [] : listUnder(value, "tasks")),
  doneKey: "done",
  arrange(entries) {
    const groups = entries.map(({ record }) => Number(record[keyNamed(record, "parallelgroup") ?? ""]));
    return groups.some(Boolean) ? entries.map((entry, index) => ({ ...entry, step: groups[index] || entry })) : entries;
  },
};
