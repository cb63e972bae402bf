import { boundedText } from "../system/capped-log.js";
import type { Exit, Session } from "./adapter.js";
import type { ProviderError } from "./failure.js";

/** Any shell command: the prompt is its input and its output is the reply. */
export async function run(session: Session): Promise<void> {
  const { prompt, images = [], model, effort } = session.request;
  const reply = boundedText(session.maxReplyBytes);
  const exit = await session.run({
    command: "/bin/sh",
    args: ["-c", session.program],
    env: { LONGRUN_IMAGES: images.join("\n") || undefined, LONGRUN_MODEL: model, LONGRUN_EFFORT: effort },
    input: prompt,
    onStdout: reply.write,
  });
  session.outcome.reply = reply.text();
  if (exit.exitCode !== 0) session.outcome.error = shellError(exit);
}

/** 126 and 127 mean a missing agent only from our own shell: a script passes on those of the commands inside it. */
export function shellError({ exitCode, complaint }: Exit): ProviderError {
  const missing = (exitCode === 126 || exitCode === 127) && /^\/bin\/sh: /m.test(complaint.message);
  return { ...complaint, codes: missing ? ["not_installed"] : [] };
}
