// The Studio's terrain editor, with a player in the world that it edits.
import { connect } from "@throng/client";
import { expect, onTestFinished, test } from "vitest";
import { errorsOf, eventually, useChromium } from "./browser.js";
import { WorldFolder } from "./folders.js";
import { click, openStudio } from "./studio.js";

useChromium();

test("a hill is sculpted across tiles, walked up by a player, and undone", async () => {
  const world = WorldFolder.copyOf("paddock");
  const url = await world.serve();
  const player = connect(url, { name: "Ada" });
  onTestFinished(() => player.close());
  const tab = await openStudio(url, "replays");
  const errors = errorsOf(tab);
  // Drawing in software is slow, so the window shrinks before the page that draws is opened.
  await tab.setViewportSize({ width: 560, height: 300 });
  await tab.getByRole("link", { name: "Terrain" }).click();
  const pose = () => player.pose(player.avatar!);
  await eventually(() => player.land.isReady && pose()).toBeTruthy();
  const start = pose()!;
  // Four tiles meet here, 30 m along +z from the player.
  const [x, z] = [64, 64];
  const riseM = (dx = 0) => player.land.heightM(x + dx, z + dx)! - start.y;
  await eventually(riseM).toBeCloseTo(0);

  await click(tab, "Go to…");
  await tab.getByPlaceholder("x, z").fill(`${x}, ${z}`);
  await click(tab, "Go");
  await tab.getByRole("slider", { name: "Size" }).fill("48");
  await tab.getByRole("slider", { name: "Strength" }).fill("0.1");
  await tab.locator(".viewport[aria-busy=false]").waitFor();
  await tab.getByRole("application", { name: "The land" }).hover();
  await eventually(() => tab.getByLabel("Place", { exact: true }).last().innerText()).toMatch(
    /^x 6[34]/,
  );
  await tab.mouse.down();
  await tab.waitForTimeout(1000);
  await tab.mouse.up();

  await eventually(() => Math.min(riseM(-0.01), riseM(0.01))).toBeGreaterThan(0.8);
  expect(riseM(-0.01)).toBeCloseTo(riseM(0.01));
  for (const tile of ["0_0", "0_1", "1_0", "1_1"])
    expect(world.read(`land/tiles/${tile}/tile.toml`)).toContain("base_m");
  player.setControls({ forward: 1, sprint: true, yaw: Math.atan2(x - start.x, z - start.z) });
  await eventually(() => pose()!.y - start.y).toBeGreaterThan(0.8 * riseM());
  player.setControls({ forward: 0 });

  await tab.keyboard.press("Control+z");
  await eventually(() => [riseM(-0.01), riseM(0.01), pose()!.y - start.y]).toEqual(
    Array(3).fill(expect.closeTo(0)),
  );
  expect(errors).toEqual([]);
});
