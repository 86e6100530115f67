// Playing with a pad and with a touch screen, a client module's panel, prompt and keys included.
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { type Button, BUTTONS } from "../viewer/src/controls/pad/layout.js";
import {
  apartM,
  avatarOf,
  componentsIn,
  errorsOf,
  eventually,
  newTab,
  poseIn,
  untilPlaying,
  useChromium,
  visit,
} from "./browser.js";
import { WorldFolder } from "./folders.js";

useChromium();

test("a pad moves, looks, holds an action, and works the dock and a module's panel", async () => {
  const tab = await newTab();
  const pad = await fakePad(tab);
  const errors = await joinCommons(tab);
  const focus = () =>
    tab.evaluate(() => document.activeElement?.ariaLabel ?? document.activeElement?.textContent);

  await pad.hold("X");
  await eventually(async () => (await tally(tab)).chops).toBeGreaterThan(1);
  await pad.hold();
  expect(await tab.locator("#prompt").innerText()).toBe("X Chop");
  expect(await tab.locator("#keys span").allTextContents()).toEqual(
    expect.arrayContaining(["A jump", "X use", "Y wave", "RB build"]),
  );

  await pad.press("RB", "B");
  expect(await tab.locator("#notice").textContent()).toBe("Cancelled");

  await pad.press("Start");
  await eventually(async () => (await pad.press("→"), focus())).toBe("Notices");
  await pad.press("A", "↓", "A");
  expect(await tab.locator(".sheet .report").textContent()).toBe("Well is taken");
  await pad.press("B");
  expect(await tab.locator(".sheet").count()).toBe(0);

  await pad.lean([0, -0.7, 0, 0]);
  await eventually(() => tab.locator("#prompt").innerText()).toBe("X Read");
  const before = await ownPose(tab);
  await pad.lean([0, -0.7, 1, 0]);
  await eventually(async () => (await ownPose(tab)).yaw).not.toBeCloseTo(before.yaw, 0);
  await pad.lean([0, 0, 0, 0]);

  await tab.keyboard.press("KeyG");
  await eventually(() => tab.locator("#prompt kbd").textContent()).toBe("E");
  expect(errors).toEqual([]);
});

test("fingers hold a prompt, steer while they look, and work a module's keys and panel", async () => {
  const tab = await newTab({
    viewport: { width: 390, height: 844 },
    hasTouch: true,
    isMobile: true,
  });
  const errors = await joinCommons(tab);
  const session = await tab.context().newCDPSession(tab);
  const touch = (
    type: "touchStart" | "touchMove" | "touchEnd",
    ...at: { x: number; y: number }[]
  ) =>
    session.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: at.map((point, id) => ({ ...point, id })),
    });
  const button = (name: string) => tab.getByRole("button", { name, exact: true });
  const middleOf = async (selector: string) => {
    const { x, y, width, height } = (await tab.locator(selector).boundingBox())!;
    return { x: x + width / 2, y: y + height / 2 };
  };

  await touch("touchStart", await middleOf('#touch button:text("Chop")'));
  await eventually(async () => (await tally(tab)).chops).toBeGreaterThan(1);
  await touch("touchEnd");
  await button("Build").tap();
  await button("Place").tap();
  expect(await tab.locator("#notice").textContent()).toBe("Placed");

  const [start, stick] = [await ownPose(tab), await middleOf("#stick")];
  const ahead = { x: stick.x, y: stick.y - 50 };
  await touch("touchStart", ahead);
  await eventually(async () => apartM(start, await ownPose(tab))).toBeGreaterThan(4);
  await touch("touchStart", ahead, { x: 100, y: 400 });
  await touch("touchMove", ahead, { x: 300, y: 400 });
  await eventually(async () => Math.cos((await ownPose(tab)).yaw)).toBeCloseTo(Math.cos(1), 1);
  await touch("touchEnd");

  await button("Read").tap();
  await button("Mill").tap();
  expect(await tab.locator(".sheet .report").textContent()).toBe("Mill is taken");
  await button("Close").tap();
  await button("Chat").tap();
  expect(await tab.locator("#chat-line").isVisible()).toBe(true);
  expect(errors).toEqual([]);
});

test("a key that a module has taken does nothing else, and all that it added goes with it", async () => {
  const [folder, tab] = [WorldFolder.copyOf("commons"), await newTab()];
  await joinCommons(tab, folder);
  const listed = () => tab.locator("#keys span").allTextContents();

  await tab.keyboard.press("KeyV");
  expect(await listed()).toEqual(expect.arrayContaining(["E place", "Escape cancel"]));
  await tab.keyboard.press("KeyE");
  await tab.keyboard.press("KeyG");
  await eventually(() => tally(tab)).toEqual({ chops: 0, waves: 1 });
  expect(await listed()).toContain("E use");

  await tab.keyboard.press("KeyB");
  await tab.keyboard.press("Escape");
  expect(await tab.locator("#notice").textContent()).toBe("Come again");

  await tab.keyboard.press("KeyB");
  folder.save("client/main.js", 'export default (viewer) => viewer.openPanel("appearance");');
  await tab.getByRole("dialog", { name: "Choose your look" }).getByLabel("Curls").check();
  expect(await tab.getByLabel("Notices").count()).toBe(0);
  expect(await listed()).toContain("E chop");
  await tab.getByRole("button", { name: "Wear" }).click();
  await eventually(async () => (await ownComponents(tab))?.["player.appearance"]?.hair).toBe(4);
});

async function joinCommons(tab: Page, folder = WorldFolder.copyOf("commons")): Promise<string[]> {
  const errors = errorsOf(tab);
  await visit(tab, await folder.serve());
  await untilPlaying(tab);
  await tab.getByRole("button", { name: "Notices" }).waitFor();
  await tab.locator("#prompt", { hasText: "Chop" }).waitFor();
  return errors;
}

/** Each change waits until the viewer has read it. */
async function fakePad(tab: Page) {
  await tab.addInitScript(() => {
    const pad = { mapping: "standard", axes: [0, 0, 0, 0], buttons: [] };
    navigator.getGamepads = () => (dispatchEvent(new Event("polled")), [pad as unknown as Gamepad]);
  });
  const change = (changes: object) =>
    tab.evaluate(async (changes) => {
      Object.assign(navigator.getGamepads()[0]!, changes);
      for (let polls = 0; polls < 2; polls++)
        await new Promise((polled) => addEventListener("polled", polled, { once: true }));
    }, changes);
  const hold = (held?: Button) =>
    change({ buttons: BUTTONS.map((each) => ({ pressed: each === held })) });
  return {
    hold,
    lean: (axes: number[]) => change({ axes }),
    async press(...buttons: Button[]) {
      for (const button of buttons) await hold(button).then(() => hold());
    },
  };
}

async function ownPose(tab: Page) {
  return (await poseIn(tab, await avatarOf(tab)))!;
}

async function ownComponents(tab: Page) {
  return componentsIn(tab, await avatarOf(tab));
}

async function tally(tab: Page) {
  return { ...(await ownComponents(tab))?.Tally };
}
