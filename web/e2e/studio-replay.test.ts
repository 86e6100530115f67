// A report, from the viewer's key to its replay in the Studio.
import { expect, test } from "vitest";
import {
  apartM,
  errorsOf,
  eventually,
  joinInNewTab,
  reading,
  useChromium,
  walk,
} from "./browser.js";
import { WorldFolder } from "./folders.js";
import { click, openStudio } from "./studio.js";

const NOTE = "I <b>slid</b> here";

useChromium();

test("the report key saves what a player did, and the Studio plays it", async () => {
  const url = await WorldFolder.copyOf("paddock").serve();
  const viewer = await joinInNewTab(url, { name: "Ada" });
  await eventually(() => viewer.evaluate(() => window.throng.land.isReady)).toBe(true);
  const start = await walk(viewer, "KeyW");
  await viewer.keyboard.press("F8");
  await viewer.getByLabel("What went wrong?").fill(NOTE);
  await viewer.keyboard.press("Enter");
  await viewer.getByText(/^Saved as /).waitFor();
  await viewer.close();

  const tab = await openStudio(url, "replays");
  const errors = errorsOf(tab);
  await tab.setViewportSize({ width: 720, height: 380 });
  await tab.getByRole("link", { name: NOTE }).click();
  const goneM = async () => {
    const [x, , z] = (await reading(tab, "Player at")).split(", ").map(Number);
    return apartM(start, { x, z });
  };
  expect(await tab.locator("blockquote").innerText()).toBe(NOTE);
  await tab.getByLabel("Speed").selectOption("4×");
  await tab.getByRole("button", { name: "Play", exact: true }).waitFor();
  const farthestM = await goneM();
  expect(farthestM).toBeGreaterThan(2.5);

  const last = Number(await reading(tab, "Tick"));
  await click(tab, "One tick back");
  await eventually(() => reading(tab, "Tick")).toBe(String(last - 1));
  await click(tab, "Player's view");
  await eventually(async () => {
    await tab.keyboard.press(",");
    return goneM();
  }).toBeLessThan(farthestM - 0.5);
  expect(await tab.getByRole("alert").count()).toBe(0);
  expect(errors).toEqual([]);
});
