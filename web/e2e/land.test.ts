// What the viewer makes of endless land.
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { rgbaPng } from "../client/test/files.js";
import { errorsOf, eventually, newTab, untilPlaying, useChromium, visit } from "./browser.js";
import { WorldFolder } from "./folders.js";

declare global {
  interface Window {
    /** Those that have been made and not deleted. */
    textures: Set<unknown>;
  }
}

useChromium();

test("1,000 km out, land fills the view, and paint, ponds, objects and images show", async () => {
  const world = WorldFolder.copyOf("garden");
  const { tab, errors } = await enter(world);

  await eventually(() => surveyGround(tab)).toEqual(["grass"]);
  for (const action of ["Paint", "Dig", "Plant"]) await act(tab, action);
  await eventually(() => surveyGround(tab)).toEqual(["grass", "clay", "water", "post"]);

  // Its mean is grey, so yellow can come only from the image itself.
  const stripes = rgbaPng(16, (pixel) => (pixel % 16 < 8 ? 0xffff_00ff : 0x0000_ffff));
  world.save("textures/clay.png", stripes);
  const image = '[texture.clay]\nimage = "textures/clay.png"\nsize_m = 8';
  world.save("land/land.toml", world.read("land/land.toml").replace("[texture.clay]", image));
  await eventually(() => surveyGround(tab)).toContain("yellow");
  expect(errors).toEqual([]);
});

test("a teleport is veiled until its ground has come, and frees the ground it left", async () => {
  const { tab, errors } = await enter(WorldFolder.copyOf("garden"));
  const [veil, map] = [tab.locator("#veil"), tab.locator("#map")];
  const countTextures = () => tab.evaluate(() => window.textures.size);
  const tiles = await tab.evaluate(() => window.throng.land.tiles.size);
  const before = await countTextures();
  let release = () => {};
  const released = new Promise<void>((done) => (release = done));
  await tab.context().route("**/content/*", (route) => released.then(() => route.continue()));

  await act(tab, "Leap");
  await tab.keyboard.press("KeyN");

  await veil.waitFor();
  await eventually(() => map.innerText()).toMatch(/Pending\s+ground 0\//);
  await eventually(countTextures).toBeLessThanOrEqual(before - tiles / 2);
  release();
  await veil.waitFor({ state: "hidden" });
  await eventually(() => map.innerText()).toMatch(/Pending\s+none/);
  await eventually(() => surveyGround(tab)).toEqual(["grass"]);
  expect(errors).toEqual([]);
});

test("the best quality draws too, and is kept for the next visit", async () => {
  const { tab, errors } = await open(WorldFolder.copyOf("garden"));
  const quality = tab.getByLabel("Quality");
  await tab.locator("#overlay summary").click();
  expect(await quality.inputValue()).toBe("low");

  await quality.selectOption("high");
  await tab.reload();

  await eventually(() => surveyGround(tab)).toEqual(["grass"]);
  expect(await quality.inputValue()).toBe("high");
  expect(errors).toEqual([]);
});

/** In a small window, since drawing in software is slow. */
async function open(world: WorldFolder) {
  const tab = await newTab();
  const errors = errorsOf(tab);
  await tab.setViewportSize({ width: 400, height: 240 });
  await tab.addInitScript(trackTextures);
  await visit(tab, await world.serve(), { draw: "on" });
  return { tab, errors };
}

async function enter(world: WorldFolder) {
  const { tab, errors } = await open(world);
  await untilPlaying(tab);
  await eventually(() => tab.evaluate(() => window.throng.land.pending().length)).toBe(0);
  await eventually(() => surveyGround(tab)).toContain("grass");
  return { tab, errors };
}

async function act(tab: Page, action: string): Promise<void> {
  const outcome = await tab.evaluate((action) => window.throng.act(action, {}), action);
  expect(outcome).toMatchObject({ ok: true });
}

function trackTextures(): void {
  const gl = WebGL2RenderingContext.prototype;
  const { createTexture, deleteTexture } = gl;
  window.textures = new Set();
  gl.createTexture = function () {
    const texture = createTexture.call(this);
    window.textures.add(texture);
    return texture;
  };
  gl.deleteTexture = function (texture) {
    window.textures.delete(texture);
    deleteTexture.call(this, texture);
  };
}

/** What shows below the horizon, by colour. The avatar's strip is left out, as it may wear any. */
function surveyGround(tab: Page): Promise<string[]> {
  return tab.evaluate(() => {
    const canvas = document.querySelector("canvas")!;
    const { width, height } = canvas;
    const copy = new OffscreenCanvas(width, height).getContext("2d")!;
    copy.drawImage(canvas, 0, 0);
    copy.clearRect(width * 0.46, 0, width * 0.08, height);
    const { data } = copy.getImageData(0, height * 0.33, width, height * 0.67);
    const kinds: Record<string, (red: number, green: number, blue: number) => boolean> = {
      grass: (red, green, blue) => green > red + 10 && green > blue + 30,
      clay: (red, green, blue) => red > 2 * green && red > 2 * blue,
      water: (red, green, blue) => blue > red + 30 && green > red + 20,
      post: (red, green, blue) => Math.min(red, blue) > 2 * green + 40,
      yellow: (red, green, blue) => Math.min(red, green) > 190 && blue < 90,
    };
    return Object.keys(kinds).filter((kind) => {
      let count = 0;
      for (let at = 0; at < data.length; at += 4) {
        count += Number(kinds[kind](data[at], data[at + 1], data[at + 2]));
      }
      // A few pixels may be flowers.
      return count > 30;
    });
  });
}
