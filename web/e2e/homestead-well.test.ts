// Two players build Homestead's well on a cluster of real processes, one of which is killed.
import { execFileSync } from "node:child_process";
import type { Locator, Page } from "playwright-core";
import { onTestFinished, test } from "vitest";
import { serve } from "../client/test/server.js";
import { eventually, joinInNewTab, useChromium } from "./browser.js";
import { panel, press } from "./panels.js";
import {
  countIn,
  craft,
  gather,
  openWithE,
  pressIfThere,
  untilHolding,
  walkTo,
} from "./settler.js";

interface Status {
  nodes: { id: number; url: string }[];
  sims: { id: number; node: number }[];
  /** The sim of each sector, by row and then column. */
  map: number[][];
}

const PLAY_MS = 400_000;
const WELL = { x: 120, z: 152 };
const SECTOR_M = 128;
const TAKES = { flint: 10, stick: 8, cord: 3 };

useChromium();

test(
  "two players finish the well though its sim is killed halfway, and nothing is lost or doubled",
  { timeout: PLAY_MS },
  async () => {
    const cluster = await serve("../examples/homestead", ["--nodes", "3"]);
    onTestFinished(() => cluster.stop());
    await eventually(async () => new Set((await statusOf(cluster.url)).map.flat()).size).toBe(3);
    const [, first, second] = (await statusOf(cluster.url)).nodes;
    const ada = await joinInNewTab(first.url, { name: "Ada" });
    const bob = await joinInNewTab(second.url, { name: "Bob" });
    const both = [ada, bob];
    const [adasSite, bobsSite] = await Promise.all(both.map(bringMaterials));
    const brought = await heldBy(both);

    await Promise.all([adasSite, bobsSite].map((site) => press(site, "Work")));
    await bobsSite.getByText("2 workers").waitFor();
    // Together they hold more flint than it takes, so one who is second gets some back.
    await Promise.all([adasSite, bobsSite].map(supply));
    await adasSite.getByText("Phase 2 of 3").waitFor();
    const adasSticks = await countIn(ada, "stick");
    await press(adasSite, "Supply");
    await eventually(() => countIn(ada, "stick")).toBeLessThan(adasSticks);

    // Sectors move with the load, so this node may be a player's gateway too.
    const doomed = nodeOfWell(await statusOf(first.url));
    const survivor = [first, second].find(({ id }) => id !== doomed)!;
    process.kill(processOf(cluster.pid, doomed), "SIGKILL");
    const nodesLeft = async () => (await statusOf(survivor.url)).nodes.map(({ id }) => id);
    await eventually(nodesLeft).not.toContain(doomed);

    await supplyUntil(bob, /Phase 3/);
    await Promise.all(both.map((tab) => supplyUntil(tab, /The well is finished/)));
    for (const tab of both) await eventually(() => wellsIn(tab)).toEqual(["Well"]);
    await eventually(() => heldBy(both)).toEqual({
      flint: brought.flint - TAKES.flint,
      stick: brought.stick - TAKES.stick,
      cord: brought.cord - TAKES.cord,
    });
  },
);

async function bringMaterials(tab: Page): Promise<Locator> {
  await press(panel(tab, "Welcome to Homestead"), "Close");
  await craft(tab, "Cord", 2);
  await gather(tab, ["Stones"], "flint", 6);
  await gather(tab, ["Branches"], "stick", 4);
  await untilHolding(tab, "cord", 2);
  await walkTo(tab, WELL, 2.3);
  return openSite(tab);
}

function openSite(tab: Page): Promise<Locator> {
  return openWithE(tab, "Building site");
}

/** Presses Supply if the bag holds something that is still needed. */
function supply(site: Locator): Promise<void> {
  return pressIfThere(site.locator("button.primary:enabled", { hasText: "Supply" }));
}

/** Again and again, as one does who is told that no answer came. */
async function supplyUntil(tab: Page, text: RegExp): Promise<void> {
  await eventually(async () => {
    const site = await openSite(tab);
    await supply(site);
    return site.innerText();
  }).toMatch(text);
}

async function heldBy(tabs: Page[]): Promise<typeof TAKES> {
  const held = { flint: 0, stick: 0, cord: 0 };
  for (const item of ["flint", "stick", "cord"] as const) {
    for (const tab of tabs) held[item] += await countIn(tab, item);
  }
  return held;
}

function wellsIn(tab: Page): Promise<string[]> {
  return tab.evaluate(() =>
    [...window.throng.entities.values()]
      .filter(({ components }) => components.Purpose?.kind === "well")
      .map(({ prefab }) => prefab),
  );
}

async function statusOf(url: string): Promise<Status> {
  return (await (await fetch(`${url}/status`)).json()) as Status;
}

function nodeOfWell({ map, sims }: Status): number {
  const sim = map[Math.floor(WELL.z / SECTOR_M)][Math.floor(WELL.x / SECTOR_M)];
  return sims.find(({ id }) => id === sim)!.node;
}

/** `throng run --nodes` starts its nodes one by one, and they are numbered from 1 as they join. */
function processOf(launcher: number, node: number): number {
  const children = ["--ppid", String(launcher), "--sort=start_time", "-ww", "-o", "pid=,args="];
  const lines = execFileSync("ps", children, { encoding: "utf8" }).split("\n");
  return parseInt(lines.filter((line) => line.includes("--cluster"))[node - 1]);
}
