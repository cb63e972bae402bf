import { keyNamed, keysFor, textOf, wordOf } from "../data/keys.js";
import { type DataFormat, listUnder } from "../data/list.js";
import { isRecord } from "../data/tree.js";

/** Task Master's tasks.json, with a list under each tag. `master` is run, or else the first tag that has tasks. */
export const taskMaster: DataFormat = {
  find(value) {
    if (!isRecord(value)) return undefined;
    const lists = [keyNamed(value, "master") ?? [], Object.keys(value)].flat().flatMap((tag) => {
      const [inner, [key] = []] = [value[tag], listUnder(value[tag], "tasks")];
      const list = key && isRecord(inner) && inner[key];
      return key && Array.isArray(list) && list.length > 0 ? [[tag, key]] : [];
    });
    return lists[0];
  },
  doneKey: "status",
  arrange: (entries) =>
    entries.map((entry) => {
      const [key] = keysFor(entry.record, "dependsOn");
      if (!key) return entry;
      // "3.2" is a subtask, which is done with task 3.
      const ids = [entry.record[key]].flat().map((id) => wordOf(id).replace(/^(\d+)\.[1-9]\d*$/, "$1"));
      return { ...entry, record: { ...entry.record, [key]: ids.filter((id) => id !== textOf(entry.record, "id")) } };
    }),
};
