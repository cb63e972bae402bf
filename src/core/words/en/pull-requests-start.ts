import type { Lines } from "../speaker.js";

export const start = {
  "start.git-broken": ({ folder, said }: { folder: string; said: string }) => `git cannot work in ${folder}: ${said}`,
  "start.mission-too-large": (_: void) =>
    "The mission is larger than the limit of 4 MB. Keep the long parts in files, and name those files in the mission.",
  "start.mission-empty": (_: void) =>
    'The mission is empty. Give one: longrun "Add CSV export", longrun -f FILE, longrun --tasks FILE or longrun --issue 123',
  "start.do-tasks": ({ file }: { file: string }) => `Do the tasks in ${file}.`,
  "start.nothing-to-watch": (_: void) => 'A watch needs something to check. Give it a check: --check "npm test"',
  "start.bad-name": (_: void) =>
    '--name needs one line of up to 200 characters, and not "latest". For example: --name blog',
  "start.name-taken": ({ id, name }: { id: string; name: string }) =>
    `Run ${id} already has the name "${name}". Choose another name, or continue that run with: longrun resume ${id}`,
  "start.busy": (_: void) =>
    "This workspace is busy: another longrun command is running its checks. Try again when it has finished.",
  "issue.one-source": (_: void) =>
    "Only one of --issue, --issues and --tasks can say what the work is. Leave the others out.",
  "issue.none": ({ repository, label }: { repository: string; label: string }) =>
    `${repository} has no open issue with the label "${label}". See its labels with \`gh label list\`.`,
  "issue.mission": ({ repository, label }: { repository: string; label: string }) =>
    `Resolve the issues of ${repository} that have the label "${label}".`,
  "issue.self-labelled": ({ number, login }: { number: number; login: string }) =>
    `Issue #${number} was left out: its author, ${login}, put the label on it, and is not known to have write access. Read it, then take the label off and put it back, or use --issue ${number}.`,
  "issue.edited": ({ number, login }: { number: number; login: string }) =>
    `Issue #${number} was left out: ${login}, who is not known to have write access, changed it after it was labelled. Read it, then take the label off and put it back, or use --issue ${number}.`,
  "issue.comments-left-out": ({ logins }: { logins: string[] }, say) =>
    `The agent gets no comments from people who are not known to have write access: ${say.list(logins, 5)}. To include someone, start the run with --trust LOGIN.`,
} satisfies Lines;
