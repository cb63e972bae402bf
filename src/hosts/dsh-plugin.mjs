import { spawnSync } from "node:child_process";

export const name = "longrun-context";
export const inject = ["systemPrompt"];

/** Adds the context of the workspace's run to each turn, while that run is carried on by hand. */
export function apply(ctx, { command, args }) {
  const context = ({ agent }) => {
    const options = { cwd: agent?.session.header.cwd, encoding: "utf8", timeout: 5000, maxBuffer: Infinity };
    const longrun = (verb) => JSON.parse(spawnSync(command, [...args, verb, "--json"], options).stdout);
    try {
      const { runId, reason } = longrun("status");
      return reason?.code === "hosted" ? `LongRun's run ${runId} is open here.\n${longrun("context").text}` : "";
    } catch {
      return "";
    }
  };
  // Through a variable, since DSH would take a "{{" in the text itself for one.
  ctx.systemPrompt.variable("longrun", context);
  ctx.systemPrompt.context({ name: "longrun", order: 200, text: "{{longrun}}" });
}
