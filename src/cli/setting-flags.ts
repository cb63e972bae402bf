export const FLEET_FLAGS = {
  "--temporal <address>": "the Temporal server, as HOST:PORT",
  "--namespace <name>": 'its namespace (the one called "default")',
  "--queue <name>": "its task queue (longrun)",
};

export const SANDBOX_FLAGS = {
  "--sandbox": "run agents and checks in a sandbox",
  "--allow-write <path>": "also let the sandbox write here; repeatable",
  "--allow-read <path>": "also let the sandbox read this; repeatable",
  "--allow-host <host>": "also let the sandbox reach this host; repeatable",
  "--allow-env <name>": "also pass this variable into the sandbox; repeatable",
};

export const USUAL_GROUP = "Most runs need only these:";

export const GROUPS = {
  [USUAL_GROUP]: {
    "--check <cmd>": "a command that must pass; repeatable (default: the repository's test command)",
    "--agent <spec>": "the worker; repeat it for fallbacks (default: copilot, codex or claude)",
    "--tasks <file>": "use this task file, and skip planning",
    "--approve-plan": "pause after planning, so that you can read and change the plan",
    "--commit": "make a commit for each accepted task",
    "--jobs <n>": "tasks at a time, each in a worktree of its own (1)",
    "--max-sessions <n>": "budget in agent sessions",
    "--max-time <duration>": "budget in running time",
    "--max-cost <dollars>": "budget in dollars",
  },
  "The work:": {
    "--no-plan": "the mission is one task",
    "--issue <number>": "take the mission from this GitHub issue (a number or a URL)",
    "--issues <label>": "make a task of each open GitHub issue with this label",
    "--deliverable <path>": "must exist and not be empty at the end; repeatable",
    "--may-edit <glob>": "tests or check definitions that the work may change; repeatable",
    "--protect <glob>": "more files that count as tests, so the work may not change them; repeatable",
    "--require <level>": "refuse work with less evidence than verified, tested or judged",
    "--hidden-tests <dir>": "tests outside the workspace that the worker never sees",
    "--profile <name>": "coding, research or office (default: the planner chooses)",
    "--language <code>": "en or zh (default: the mission's)",
    "--check-links": "request each URL that a research document cites",
    "--check-timeout <duration>": "the longest that a check may take (30m)",
    "--max-retries <n>": "redos of a refused task (3)",
  },
  "Agents:": {
    "--planner <spec>": "who plans (default: the worker's agent)",
    "--judge <spec>": "who scores each task and reviews the whole; none turns the default judge off",
    "--assistant <spec>": "who summarises, gives second opinions and looks at images",
    "--escalate <spec>": "a stronger worker, for a task that the first one fails",
    "--effort <level>": "how hard the worker thinks, such as low, medium or high",
    "--agent-arg <arg>": "an argument for the worker's own command; repeatable",
    "--model <id>": "the worker's model, or a family such as sonnet",
    "--model-order <families>": "Copilot's models, best first (opus,sonnet,gpt,gemini)",
    "--pass-score <n>": "the judge's score that passes (7)",
  },
  "Limits:": {
    "--max-iterations <n>": "sessions for one task (20)",
    "--attempt-timeout <duration>": "the longest session (2h)",
    "--idle-timeout <duration>": "the longest silence of an agent (30m)",
    "--backoff <durations>": "waits on a limit with no stated reset (2m,5m,10m)",
    "--max-wait <duration>": "the longest wait on a limit (7d)",
    "--max-credits <n>": "budget in Copilot's AI credits",
    "--max-tokens <n>": "budget in tokens",
  },
  "How it runs:": {
    "--mode <mode>": "complete-and-exit, checkpoint-and-stop or watch-until-deadline",
    "--until <time>": "a watch's deadline: 8h, 07:30 or a date and time",
    "--every <duration>": "how often a watch runs its checks (5m)",
    "--setup <cmd>": "installs dependencies in a new worktree",
    "--worktree": "keep the whole run out of your tree; `longrun apply` brings it in",
    "--single-session": "one agent session for the whole run",
    "--notify <cmd>": "gets an event as JSON when the run ends, pauses or waits long",
  },
  "Sandbox:": SANDBOX_FLAGS,
  "On a fleet:": { ...FLEET_FLAGS, "--remote <url>": "the git remote through which code travels" },
};

export const PR_FLAG = { "--pr": "work on a new branch, open a pull request, and carry it through review" };

export const REVIEW_FLAGS = {
  "--single-iteration": "answer the present findings once, and request no review",
  "--trust <login>": "treat this person's or bot's comments like Copilot's; repeatable",
  "--recap-every <n>": "rounds between recaps of the whole review (10)",
  "--max-rounds <n>": "the most rounds of review (30)",
  "--review-poll <duration>": "how often to look for Copilot's review (30s)",
};
