// A newcomer's first visit to examples/homestead, which outlasts its server.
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
} from "./browser.js";
import { WorldFolder } from "./folders.js";
import { logIn, open, panel, press, register, slotsIn } from "./panels.js";
import {
  build,
  chooseLook,
  countIn,
  craft,
  gather,
  openWithE,
  pressIfThere,
  stacksIn,
  untilHolding,
  use,
  walkTo,
} from "./settler.js";

const PLAY_MS = 600_000;
/** Round the quest's marker, outside the village. */
const OPEN_LAND = [0, 5, -5, 10, -10, 15].flatMap((east) =>
  [78, 74, 70].map((z) => ({ x: 128 + east, z })),
);

useChromium();

test(
  "a new account settles in and builds a shack, which is there after a restart, in another browser",
  { timeout: PLAY_MS },
  async () => {
    const folder = WorldFolder.copyOf("../../examples/homestead");
    const tab = await joinInNewTab(await folder.serve());
    const [avatar, errors] = [await avatarOf(tab), errorsOf(tab)];
    await chooseLook(tab, "Ponytail");
    await register(tab, "Ada");
    await tab.keyboard.press("Escape");

    await makeAnAxe(tab);
    await meetTheVillage(tab);
    await gatherForAHome(tab);
    await build(tab, "Tent", OPEN_LAND);
    await raiseTheShack(tab);
    await sowABed(tab);
    await tellTheSmith(tab);

    await eventually(() => settlingIn(tab)).toMatchObject({ title: "Settling in", stage: "won" });
    await untilHolding(tab, "coin", 10);
    const [stacks, place] = [await stacksIn(tab), await poseIn(tab, avatar)];
    expect(await tab.locator("#faults").innerText()).toBe("");
    expect(errors).toEqual([]);

    await folder.stop();
    const next = await joinInNewTab(await folder.serve());
    await press(panel(next, "Welcome to Homestead"), "I have an account");
    await logIn(next, "Ada");

    expect(await avatarOf(next)).toBe(avatar);
    await eventually(() => stacksIn(next)).toEqual(stacks);
    await eventually(async () => apartM(place, await poseIn(next, avatar))).toBeLessThan(0.5);
    await eventually(() => builtBy(next)).toEqual(["Bed", "Shack"]);
    await eventually(() => settlingIn(next)).toMatchObject({ stage: "won" });
    expect(await componentsIn(next, avatar)).toMatchObject({
      "player.appearance": { hair: 3 },
      Deeds: { dressed: true },
    });
    await next.locator(".compass", { hasText: /Home\d+ m/ }).waitFor({ state: "attached" });
    expect(await slotsIn(await open(next, "Bag"))).toContain("Axe × 1");
  },
);

async function makeAnAxe(tab: Page): Promise<void> {
  await craft(tab, "Cord");
  await gather(tab, ["Stones"], "flint", 2);
  await gather(tab, ["Branches"], "stick", 3);
  await craft(tab, "Axe");
  await untilAsked(tab, "eat");
  const bag = await open(tab, "Bag");
  await press(bag, "Berries × 3");
  await press(bag, "Use");
  await tab.keyboard.press("Escape");
}

async function meetTheVillage(tab: Page): Promise<void> {
  await walkTo(tab, ["Board"], 1.5);
  await untilAsked(tab, "board");
  const board = await openWithE(tab, "Notice board");
  await board.getByText("10 sticks for 2 coins").waitFor();
  await tab.keyboard.press("Escape");

  await untilAsked(tab, "give");
  await walkTo(tab, ["Tower"], 2.6);
  await use(tab, "Give supplies");
  await untilAsked(tab, "claim");
}

/** The tent and the shack take three thatch and three cord between them, and each thatch a cord. */
async function gatherForAHome(tab: Page): Promise<void> {
  await gather(tab, ["Flax"], "fibre", 12);
  await craft(tab, "Cord", 6);
  await gather(tab, ["Flax"], "fibre", 12);
  await craft(tab, "Thatch", 3);
  await gather(tab, ["Branches"], "stick", 4);
  await craft(tab, "Tent");
  await walkTo(tab, { x: 128, z: 106 }, 2);
  await gather(tab, ["Oak", "Birch"], "log", 6);
  await untilHolding(tab, "tent");
}

async function raiseTheShack(tab: Page): Promise<void> {
  await untilAsked(tab, "shack");
  const home = await openWithE(tab, "Home");
  // The world refuses a change that follows the last within half a second.
  await eventually(async () => {
    await pressIfThere(home.locator("button:enabled", { hasText: "Build the shack" }));
    return home.innerText();
  }).toContain("Build the cabin");
  await tab.keyboard.press("Escape");
}

async function sowABed(tab: Page): Promise<void> {
  await untilHolding(tab, "hoe");
  const { at } = (await componentsIn(tab, await avatarOf(tab)))!.Claim as {
    at: { x: number; z: number };
  };
  const round = [0.6, 1.2, 1.8, 2.4, 3, 3.6, 4.2, 4.8, 5.4].map((yaw) => ({
    x: at.x + 5 * Math.sin(yaw),
    z: at.z + 5 * Math.cos(yaw),
  }));
  await build(tab, "Bed", round);
  await walkTo(tab, ["Bed"], 0.5);
  await use(tab, "Tend");
  await eventually(() => countIn(tab, "carrot_seed")).toBe(1);
}

/** She may be on her way somewhere, so this follows her until she answers. */
async function tellTheSmith(tab: Page): Promise<void> {
  await untilAsked(tab, "report");
  await walkTo(tab, ["Smith"], 1);
  const talk = panel(tab, "Maud the smith");
  await eventually(async () => {
    if (await talk.isVisible()) return true;
    await walkTo(tab, ["Smith"], 1);
    await tab.keyboard.press("KeyE");
    return false;
  }).toBe(true);
  await talk.getByRole("button", { name: "I am. What now?" }).click();
}

function settlingIn(tab: Page) {
  return tab.evaluate(() =>
    window.throng.views.journal?.quests.find(({ name }) => name === "settling"),
  );
}

async function untilAsked(tab: Page, step: string): Promise<void> {
  const steps = async () => (await settlingIn(tab))?.objectives.map((objective) => objective.step);
  await eventually(steps).toContain(step);
}

function builtBy(tab: Page): Promise<string[]> {
  return tab.evaluate(() =>
    [...window.throng.entities.values()]
      .filter(({ components }) => components.Property?.owner === window.throng.avatar)
      .map(({ prefab }) => prefab)
      .sort(),
  );
}
