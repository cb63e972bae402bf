import { agents } from "./agents.js";
import { checks } from "./checks.js";
import { git } from "./git.js";
import { hosts } from "./hosts.js";
import { page } from "./page.js";
import { plans } from "./plans.js";
import { pullRequests } from "./pull-requests.js";
import { receipts } from "./receipts.js";
import { terminal } from "./terminal.js";
import { labels } from "./labels.js";
import { documents } from "./documents.js";
import { status } from "./status.js";
import { events } from "./events.js";
import { replies } from "./replies.js";
import { runs } from "./runs.js";
import { sandbox } from "./sandbox.js";
import { tasks } from "./tasks.js";

export const en = {
  ...agents,
  ...checks,
  ...git,
  ...hosts,
  ...page,
  ...plans,
  ...pullRequests,
  ...receipts,
  ...terminal,
  ...labels,
  ...documents,
  ...status,
  ...events,
  ...replies,
  ...runs,
  ...sandbox,
  ...tasks,
};
