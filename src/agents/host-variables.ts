/** What Claude Code, Copilot and Codex tell the commands that they run about the open session. Not the user's settings. */
const OF_A_SESSION = new RegExp(
  `^(?:${[
    "AI_AGENT|CLAUDECODE|CLAUDE_PID|CLAUDE_EFFORT",
    "CLAUDE_CODE_(?:ENTRYPOINT|EXECPATH|SSE_PORT|SESSION_ID|SESSION_ATTENDED|(?:CHILD|MESSAGING|STARTER)_\\w+)",
    "COPILOT_(?:CLI|CLI_BINARY_VERSION|CLI_RESOLVED_DIST_DIR|AGENT_SESSION_ID|LOADER_PID)",
    "CODEX_(?:THREAD|SESSION)_ID",
  ].join("|")})$`,
);

/** An agent that is started from inside another's session must not take itself for a part of it, or refuse to nest. */
export function withoutHostSession(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !OF_A_SESSION.test(name)));
}
