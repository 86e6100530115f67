// A world's own actions, inputs and effects, from the keys and the mouse.
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import {
  apartM,
  avatarOf,
  componentsIn,
  errorsOf,
  eventually,
  joinInNewTab,
  poseIn,
  useChromium,
  walk,
} from "./browser.js";
import { WorldFolder } from "./folders.js";

const FULL_HEALTH = 1000;
const MIDDLE = [400, 250] as const;

useChromium();

test("two players shoot each other, and each sees the other's health fall", async () => {
  const url = await WorldFolder.duel().serve();
  const north = await joinInNewTab(url, { name: "North" });
  const south = await joinInNewTab(url, { name: "South", draw: "on" });
  const errors = errorsOf(south);
  const texts = await south.evaluateHandle(recordRisingTexts);

  for (const [shooter, target] of [
    [north, south],
    [south, north],
  ]) {
    const victim = await avatarOf(target);
    await eventually(() => healthIn(shooter, victim)).toBe(FULL_HEALTH);
    await captureMouse(shooter);
    await shooter.mouse.down();
    // More than two hits from one press.
    await eventually(() => healthIn(shooter, victim)).toBeLessThan(FULL_HEALTH - 10);
    await shooter.mouse.up();
    await eventually(() => healthIn(target, victim)).toBeLessThan(FULL_HEALTH - 10);
  }

  const bar = south.locator(".label", { hasText: "North" }).locator(".bar");
  const fullness = () => bar.evaluate(({ style }) => parseFloat(style.getPropertyValue("--full")));
  await eventually(fullness).toBeLessThan(100);
  await eventually(() => texts.jsonValue()).toContain("<b>Ow</b>");
  expect(errors).toEqual([]);
});

test("from over the shoulder, a shot goes to what the crosshair covers", async () => {
  const url = await WorldFolder.duel().serve(["--set", 'viewer.camera="third_person"']);
  const north = await avatarOf(await joinInNewTab(url, { name: "North" }));
  const south = await joinInNewTab(url, { name: "South" });
  await eventually(() => healthIn(south, north)).toBe(FULL_HEALTH);
  await captureMouse(south);

  // The camera is 0.7 m to the right, and North is 10 m away.
  await moveCapturedMouse(south, -32);
  await south.mouse.down();

  await eventually(() => healthIn(south, north)).toBeLessThan(FULL_HEALTH);
});

test("in first person the mouse turns the avatar, and it strafes without turning", async () => {
  const tab = await joinInNewTab(await WorldFolder.duel().serve(), { name: "North" });
  const avatar = await avatarOf(tab);
  await captureMouse(tab);

  await moveCapturedMouse(tab, 714);
  const start = await walk(tab, "KeyA");

  const { x, z, yaw } = (await poseIn(tab, avatar))!;
  expect(Math.sin(yaw)).toBeCloseTo(1, 1);
  expect(x).toBeCloseTo(start.x, 0);
  expect(z).toBeLessThan(start.z);
});

test("one key boards the vehicle that it prompts for, and leaves it", async () => {
  const tab = await joinInNewTab(await WorldFolder.duel().serve(), { name: "South" });
  const avatar = await avatarOf(tab);
  const stance = async () => (await componentsIn(tab, avatar))?.Stance?.state;
  await eventually(() => promptIn(tab)).toBe("E Drive");

  await tab.keyboard.press("KeyE");
  await eventually(stance).toBe("driving");
  await eventually(() => promptIn(tab)).toBeUndefined();
  const start = await walk(tab, "KeyW");
  await tab.keyboard.press("KeyE");

  await eventually(stance).toBeUndefined();
  expect(apartM(start, await poseIn(tab, avatar))).toBeGreaterThan(1);
});

test("keys are listed, an input is held with its key, and a refusal shows as text", async () => {
  const tab = await joinInNewTab(await WorldFolder.duel().serve());
  const avatar = await avatarOf(tab);
  const isGuarding = async () => (await componentsIn(tab, avatar))?.Guard?.up;
  const listed = await tab.locator("#keys span").allTextContents();
  expect(listed).toEqual(
    expect.arrayContaining(["Shift sprint", "Click fire", "B block", "Enter chat"]),
  );

  await tab.keyboard.down("KeyB");
  await eventually(isGuarding).toBe(true);
  await tab.keyboard.up("KeyB");
  await eventually(isGuarding).toBe(false);

  await tab.keyboard.press("KeyY");
  await eventually(() => tab.locator("#notice").textContent()).toBe("<b>never</b> give up");
});

/** Each lasts a second, which a test on a busy machine can miss. */
function recordRisingTexts(): (string | null)[] {
  const texts: (string | null)[] = [];
  new MutationObserver((changes) => {
    for (const { addedNodes } of changes)
      addedNodes.forEach((node) => texts.push(node.textContent));
  }).observe(document.getElementById("texts")!, { childList: true });
  return texts;
}

async function healthIn(tab: Page, id: bigint) {
  return (await componentsIn(tab, id))?.Health?.points;
}

async function promptIn(tab: Page): Promise<string | undefined> {
  const prompt = tab.locator("#prompt");
  return (await prompt.isVisible()) ? prompt.innerText() : undefined;
}

async function captureMouse(tab: Page): Promise<void> {
  await tab.bringToFront();
  await tab.mouse.click(...MIDDLE);
  await eventually(() => tab.evaluate(() => document.pointerLockElement?.id)).toBe("view");
}

/** Playwright moves the mouse to places, and a captured mouse has none. */
function moveCapturedMouse(tab: Page, movementX: number): Promise<unknown> {
  return tab.evaluate(
    (movementX) =>
      document.pointerLockElement?.dispatchEvent(new MouseEvent("mousemove", { movementX })),
    movementX,
  );
}
