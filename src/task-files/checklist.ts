import { leavesOf } from "./markdown/boxes.js";
import { outlineOf } from "./markdown/outline.js";

export interface Checklist {
  /** False when the file says that it is only advice. */
  gates: boolean;
  open: string[];
  ticked: string[];
}

/** The boxes of a task-list.md. Groups are not counted, and an optional box is never open. */
export function readChecklist(text: string): Checklist {
  const leaves = leavesOf(outlineOf(text).items);
  return {
    gates: !/<!--\s*LONGRUN:TASK-LIST:(ADVISORY|UNMANAGED)\s*-->/i.test(text),
    open: leaves.filter((leaf) => !leaf.item.box.ticked && !leaf.whyOptional).map((leaf) => leaf.item.text),
    ticked: leaves.filter((leaf) => leaf.item.box.ticked).map((leaf) => leaf.item.text),
  };
}
