import { describe, expect, test } from "vitest";
import { expectToFit, hasNoBrowser, heading, sharedBrowser, startUi, taskRow } from "../web/setup.js";
import { onFleet, sharedServer } from "./setup.js";

describe.skipIf(hasNoBrowser)("a fleet in Chromium", () => {
  const [server, visit] = [sharedServer(), sharedBrowser()];

  test("the page says which worker has each attempt", async () => {
    const { project, fleet, run, placed, open } = onFleet(server, ["a", "b"]);
    await fleet.worker("one", { jobs: 2 });
    run();
    await placed(2);
    const page = await visit((await startUi(project)).url);
    const place = `on ${project.state().tasks[0].session.where}`;
    expect(await page.locator(".pane", { hasText: place }).count()).toBe(2);
    await expectToFit(page, "fleet");
    open("a", "b");
    await heading(page, "Complete");
    await taskRow(page, "b").locator("> summary").click();
    await taskRow(page, "b").getByText(place).waitFor();
  });
});
