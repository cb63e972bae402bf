import type { Lines } from "../speaker.js";

export const sandbox = {
  "options.no-plan-to-approve": (_: void) =>
    "--approve-plan needs a plan, but with --no-plan or a watch the mission is one task. Leave one of them out.",
  "options.hidden-tests-missing": ({ folder }: { folder: string }) =>
    `--hidden-tests needs a folder, but ${folder} is not one. Give the folder that holds the tests.`,
  "options.hidden-tests-inside": ({ folder }: { folder: string }) =>
    `The hidden tests in ${folder} are not apart from the workspace, so the worker would see them. Move them to a folder of their own outside it.`,
} satisfies Lines;
