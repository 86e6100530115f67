// Dialogue, the journal, the tracker and markers, and an NPC that walks.
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import {
  errorsOf,
  eventually,
  joinInNewTab,
  newTab,
  untilPlaying,
  useChromium,
  visit,
} from "./browser.js";
import { WorldFolder } from "./folders.js";
import { noticeIn, open, panel, slotsIn } from "./panels.js";

const MARKUP = ":is(.sheet, #tracker, #notice) :is(i, b, u, s, em, img)";

useChromium();

test("a quest is played to its reward, with a merchant who walks over", async () => {
  const tab = await joinInNewTab(await WorldFolder.copyOf("hamlet").serve());
  const errors = errorsOf(tab);
  const tracker = tab.getByRole("complementary", { name: "Objectives" });
  const elder = await talkTo(tab, "Elder");
  await elder.getByText("Ring the bell <img src=x> twice").waitFor();
  expect(await elder.getByRole("button", { name: "I <u>will</u>." }).innerText()).toContain(
    "+2 Coin",
  );
  expect(await tab.locator(MARKUP).count()).toBe(0);

  // The world calls the baker with this key.
  await tab.keyboard.press("Digit1");
  await elder.waitFor({ state: "detached" });
  await eventually(() => noticeIn(tab)).toBe("New quest: The <i>bell</i>");
  await tab.keyboard.press("KeyR");
  await tracker.getByText("1 / 2").waitFor();
  expect(await noticeIn(tab)).toBe("Ring the <em>bell</em>: 1 / 2");
  await tab.keyboard.press("KeyH");
  await panel(tab, "Journal").getByText("I promised the <s>elder</s>.").waitFor();
  expect(await tab.locator(MARKUP).count()).toBe(0);
  await tab.keyboard.press("KeyR");
  await panel(tab, "Journal").getByText("Rye bread0 / 1").waitFor();

  const report = (await talkTo(tab, "Elder")).getByRole("button", { name: "Here is your bread." });
  expect(await report.isDisabled()).toBe(true);
  expect(await report.innerText()).toContain("You need 1 more Rye bread");
  await tab.keyboard.press("Escape");
  await elder.waitFor({ state: "detached" });

  expect(await awayM(tab, "Baker")).toBeGreaterThan(9);
  await tab.keyboard.press("Digit1");
  await eventually(() => awayM(tab, "Baker")).toBeLessThan(2);
  const baker = await talkTo(tab, "Baker");
  await tab.keyboard.press("KeyB");
  await eventually(() => tab.evaluate(() => window.throng.views.bag?.stacks)).toEqual([]);
  await baker.getByRole("button", { name: "One loaf." }).click();
  await eventually(() => baker.locator(".report.failed").textContent()).toBe("You need 2 coin");
  await tab.keyboard.press("KeyB");
  await baker.getByRole("button", { name: "One loaf." }).click();
  await baker.getByText("You need 2 more Coin").waitFor();
  await tab.keyboard.press("KeyG");
  await baker.waitFor({ state: "detached" });

  await talkTo(tab, "Elder");
  await report.click();
  await elder.getByText("Take this for your trouble.").waitFor();
  await eventually(() => noticeIn(tab)).toBe("Quest complete: The <i>bell</i>");
  await tab.keyboard.down("KeyS");
  await elder.waitFor({ state: "detached" });

  await (await open(tab, "Journal")).getByRole("heading", { name: "Complete" }).waitFor();
  expect(await slotsIn(await open(tab, "Bag"))).toEqual(["Coin × 5"]);
  expect(await tab.locator("#tracker aside").count()).toBe(0);

  expect(errors).toEqual([]);
});

test("markers show who offers a quest, where it leads, and who waits, unless hidden", async () => {
  const tab = await newTab();
  await tab.setViewportSize({ width: 400, height: 300 });
  const folder = WorldFolder.copyOf("hamlet");
  await visit(tab, await folder.serve(), { draw: "on" });
  await untilPlaying(tab);
  const markers = () => tab.locator("#markers div").allTextContents();
  await eventually(markers).toEqual(["!"]);

  await talkTo(tab, "Elder");
  await tab.keyboard.press("Digit1");
  await eventually(markers).toEqual(["30 m"]);
  const box = (await tab.locator("#markers .beyond").boundingBox())!;
  expect(box.x).toBeGreaterThan(0);
  expect(box.x + box.width).toBeLessThan(100);

  for (const key of ["KeyR", "KeyR"]) await tab.keyboard.press(key);
  await eventually(markers).toEqual(["?"]);

  const parts = [tab.locator("#markers .sign"), tab.locator("#tracker aside")];
  for (const part of parts) await part.waitFor();
  folder.save(
    "client/main.js",
    `export default (it) => { it.hide("markers"); it.hide("tracker"); }`,
  );
  for (const part of parts) await part.waitFor({ state: "hidden" });
});

async function talkTo(tab: Page, name: string) {
  await eventually(() => tab.locator("#prompt").textContent()).toContain("E Talk");
  await tab.keyboard.press("KeyE");
  await panel(tab, name).waitFor();
  return panel(tab, name);
}

function awayM(tab: Page, prefab: string): Promise<number> {
  return tab.evaluate((prefab) => {
    const { throng } = window;
    const npc = [...throng.entities.values()].find((entity) => entity.prefab === prefab)!;
    const [own, other] = [throng.pose(throng.avatar!)!, throng.pose(npc.id)!];
    return Math.hypot(own.x - other.x, own.z - other.z);
  }, prefab);
}
