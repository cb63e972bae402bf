import { ActivityCancellationType, proxyActivities } from "@temporalio/workflow";
import { type Job, type JobResult, SILENCE_MS } from "./protocol.js";

// Workers of any version may replay this, so it must stay as it is: one activity, and no look into the job.
const { attempt } = proxyActivities<{ attempt(job: Job): Promise<JobResult> }>({
  // The worker keeps the run's own time limits.
  startToCloseTimeout: "3650 days",
  heartbeatTimeout: SILENCE_MS,
  retry: { initialInterval: "500ms", maximumInterval: "3s" },
  // A stopped agent's work and spending still come back.
  cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
});

export function longrunAttempt(job: Job): Promise<JobResult> {
  return attempt(job);
}
