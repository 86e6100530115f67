// Plays Homestead through its keys and panels. Only the steering goes straight to the client.
import type { Stack } from "@throng/client";
import type { Locator, Page } from "playwright-core";
import { expect } from "vitest";
import { eventually } from "./browser.js";
import { open, panel, press } from "./panels.js";

/** The nearest entity of some prefabs, or an x and a z. */
type Goal = string[] | { x: number; z: number };

interface Walk {
  goal: Goal;
  withinM: number;
  except: bigint[];
  patienceMs: number;
}

/** For one walk or one source. A busy cluster can refuse a first gathering for many seconds. */
const ERRAND_MS = 90_000;
const MAX_JOBS = 4;

export async function chooseLook(tab: Page, hair: string): Promise<void> {
  await press(panel(tab, "Welcome to Homestead"), "Choose your look");
  const wardrobe = panel(tab, "Choose your look");
  await wardrobe.getByLabel(hair, { exact: true }).check();
  await press(wardrobe, "Wear");
  await wardrobe.waitFor({ state: "hidden" });
}

export function stacksIn(tab: Page) {
  return tab.evaluate(() => window.throng.views.bag?.stacks ?? []);
}

export async function countIn(tab: Page, item: string): Promise<number> {
  return countOf(await stacksIn(tab), item);
}

function countOf(stacks: readonly Stack[], item: string): number {
  return stacks.reduce((sum, stack) => sum + (stack.item === item ? stack.count : 0), 0);
}

export async function untilHolding(tab: Page, item: string, count = 1): Promise<void> {
  await eventually(() => countIn(tab, item)).toBeGreaterThanOrEqual(count);
}

/** Holds E at one source after another, until the bag has `count` of an item. */
export async function gather(tab: Page, sources: string[], item: string, count: number) {
  const hasEnough = async () => (await countIn(tab, item)) >= count;
  const tried: bigint[] = [];
  while (!(await hasEnough())) {
    const source = await walkTo(tab, sources, item === "log" ? 1.1 : 0.5, tried);
    tried.push(source);
    const isDone = async () => (await hasEnough()) || !(await tab.evaluate(yieldsToE, source));
    await tab.keyboard.down("KeyE");
    await expect.poll(isDone, { timeout: ERRAND_MS, interval: 100 }).toBe(true);
    await tab.keyboard.up("KeyE");
  }
}

/** Not once it is spent, nor if another plant or a passing villager is nearer. It runs in the page. */
function yieldsToE(source: bigint): boolean {
  const client = window.throng;
  const onE = [...client.world!.actions.values()].filter(({ key }) => key === "E");
  const own = client.pose(client.avatar!)!;
  const awayM = ({ x, y, z } = own) => Math.hypot(x - own.x, y - own.y, z - own.z);
  const [nearest] = [...client.entities.values()]
    .filter(({ prefab }) => onE.some(({ targets }) => targets.includes(prefab)))
    .sort((a, b) => awayM(client.pose(a.id)) - awayM(client.pose(b.id)));
  const isInReach = awayM(client.pose(source)) < 2;
  return nearest?.id === source && isInReach && !nearest.components.Stock?.spent;
}

/** Starts jobs, and leaves them to run. */
export async function craft(tab: Page, label: string, times = 1): Promise<void> {
  const item = label.toLowerCase();
  const bag = async () => (await tab.evaluate(() => window.throng.views.bag))!;
  const madeOrBegun = async () => {
    const { stacks, jobs } = await bag();
    return countOf(stacks, item) + jobs.filter(({ recipe }) => recipe === item).length;
  };
  const crafting = await open(tab, "Crafting");
  await press(crafting.getByRole("group", { name: "Recipes" }), label);
  const before = await madeOrBegun();
  for (let started = 1; started <= times; started++) {
    await eventually(async () => (await bag()).jobs.length).toBeLessThan(MAX_JOBS);
    await press(crafting, "Craft");
    await eventually(madeOrBegun).toBe(before + started);
  }
  await tab.keyboard.press("Escape");
}

/** Presses E once its prompt shows. */
export async function use(tab: Page, prompt: string): Promise<void> {
  await tab.locator("#prompt", { hasText: prompt }).waitFor();
  await tab.keyboard.press("KeyE");
}

/** Opens a panel with E, and tries again if a passing villager was nearer. */
export async function openWithE(tab: Page, title: string): Promise<Locator> {
  await eventually(async () => {
    if (await panel(tab, title).isVisible()) return true;
    await tab.keyboard.press("Escape");
    await tab.keyboard.press("KeyE");
    return false;
  }).toBe(true);
  return panel(tab, title);
}

/** For a button that may go at any moment, for which a click would wait in vain. */
export function pressIfThere(button: Locator): Promise<void> {
  return button.evaluateAll((found: HTMLElement[]) => found[0]?.click());
}

/** Chooses a plan, and builds it from the first of these places where it fits. */
export async function build(tab: Page, plan: string, places: { x: number; z: number }[]) {
  await tab.keyboard.press("KeyB");
  await panel(tab, "Build")
    .getByRole("button", { name: new RegExp(`^${plan}`) })
    .click();
  const placing = tab.getByRole("region", { name: "Placing" });
  await placing.waitFor();
  for (const place of places) {
    await walkTo(tab, place, 0.5);
    await untilStakedTwice(tab);
    if ((await placing.getByRole("status").textContent()) !== "It fits here") continue;
    await tab.keyboard.press("KeyE");
    return placing.waitFor({ state: "hidden" });
  }
  throw new Error(`no place for the ${plan}: ${await placing.innerText()}`);
}

/** By then the verdict on show is about where the avatar stands now. */
function untilStakedTwice(tab: Page): Promise<void> {
  return tab.evaluate(async () => {
    const client = window.throng;
    const act = client.act;
    await new Promise<void>((done) => {
      let answers = 0;
      client.act = (name, fields) =>
        act.call(client, name, fields).finally(() => name === "Stake" && ++answers > 2 && done());
    });
    client.act = act;
  });
}

/** Sprints there, round whatever is in the way. Returns the entity that it came to, or else 0. */
export function walkTo(
  tab: Page,
  goal: Goal,
  withinM: number,
  except: bigint[] = [],
): Promise<bigint> {
  return tab.evaluate(steer, { goal, withinM, except, patienceMs: ERRAND_MS });
}

/** It runs in the page, since a round trip for each turn would overshoot on a busy machine. */
async function steer({ goal, withinM, except, patienceMs }: Walk): Promise<bigint> {
  const client = window.throng;
  const ownPose = () => client.pose(client.avatar!)!;
  const awayM = ({ x, z }: { x: number; z: number }) =>
    Math.hypot(x - ownPose().x, z - ownPose().z);
  const nearest = (prefabs: string[]) =>
    [...client.entities.values()]
      .filter(({ prefab, components }) => prefabs.includes(prefab) && !components.Stock?.spent)
      .filter(({ id }) => !except.includes(id))
      .map(({ id }) => ({ id, ...client.pose(id)! }))
      .sort((a, b) => awayM(a) - awayM(b))
      .at(0);

  let [checked, veer] = [{ ...ownPose(), step: 0 }, 0];
  const deadlineMs = performance.now() + patienceMs;
  for (let step = 0; performance.now() < deadlineMs; step++) {
    const target = Array.isArray(goal) ? nearest(goal) : { id: 0n, ...goal };
    if (target && awayM(target) <= withinM) {
      client.setControls({ forward: 0, sprint: false });
      await new Promise((done) => setTimeout(done, 100));
      const stopped = ownPose();
      await new Promise((done) => setTimeout(done, 50));
      if (awayM(stopped) < 0.02 && awayM(target) <= withinM) return target.id;
    } else if (target) {
      const leftM = awayM(target) - withinM;
      if (step - checked.step >= 15) {
        const isStuck = awayM(checked) < Math.min(leftM / 4, 0.3);
        veer = isStuck ? (veer + 1.2) % (2 * Math.PI) : 0;
        checked = { ...ownPose(), step };
      }
      const yaw = Math.atan2(target.x - ownPose().x, target.z - ownPose().z) + veer;
      client.setControls({ forward: Math.min(0.5 + leftM / 2, 1), yaw, sprint: leftM > 2 });
    }
    await new Promise((done) => setTimeout(done, 30));
  }
  throw new Error(`stuck at ${JSON.stringify(ownPose())} on the way to ${JSON.stringify(goal)}`);
}
