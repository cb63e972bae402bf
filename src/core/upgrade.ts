import type { RunState } from "./state.js";
import type { OpenWork, Task } from "./task.js";

// Release 0.1 had three fields for work that is not accepted yet: `leftovers`, `carry` and `submission.work`.
// Nothing but this file reads or writes them.

/** A state as any release stored it, in today's form. */
export function upgraded(stored: RunState): RunState {
  if (stored.driver) return stored;
  const { leftovers, agreed, reason } = stored;
  const openWorkOf = ({ id, submission, carry, session }: Task): OpenWork | undefined => {
    if (leftovers?.task === id) {
      const { base, tree = base } = leftovers;
      return { base, tree, inTree: true, unseen: Boolean(session ?? submission) || !leftovers.tree };
    }
    const elsewhere = submission?.work ?? carry;
    return elsewhere && { ...elsewhere, inTree: false, named: !submission?.work };
  };
  const tasks = stored.tasks.map((task) => {
    const openWork = task.state === "done" ? undefined : openWorkOf(task);
    const history = task.work && [{ base: task.work.base, tree: task.work.tree }];
    return { ...task, ...(openWork && { openWork }), ...(history && { history }) };
  });
  const remarks = stored.remarks.map((remark) =>
    remark.message.startsWith("Its work was not accepted") ? { ...remark, untilNextAttempt: true } : remark,
  );
  const base = tasks.find((task) => task.openWork?.inTree)?.openWork!.base;
  return {
    ...stored,
    driver: reason?.code === "hosted" ? "hand" : "supervisor",
    agreed: agreed && base && base !== agreed.tree ? { ...agreed, tree: base, seen: agreed.tree } : agreed,
    tasks,
    remarks,
  };
}

/** Scripts may read the three fields, so they are written to agree with `openWork`. */
export function withReleasedFields(state: RunState): RunState {
  let leftovers: RunState["leftovers"] = null;
  const tasks = state.tasks.map((task) => {
    const { openWork, submission } = task;
    if (!openWork && !task.carry && !submission?.work) return task;
    const work = openWork && { base: openWork.base, tree: openWork.tree };
    if (work && openWork.inTree) leftovers = { task: task.id, ...work };
    const carry = openWork?.inTree ? undefined : work;
    return { ...task, carry, submission: submission && { ...submission, work: submission.from ? carry : undefined } };
  });
  return { ...state, tasks, leftovers };
}
