// Models, maps and sounds from a world's files. The models and maps are public samples, which are
// under `data` in the folder that THRONG_SHARED names.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { describe, expect, test } from "vitest";
import {
  avatarOf,
  errorsOf,
  eventually,
  newTab,
  poseIn,
  untilPlaying,
  useChromium,
  visit,
} from "./browser.js";
import { WorldFolder } from "./folders.js";

const { THRONG_SHARED: SHARED = "", THRONG_SHOTS: SHOTS } = process.env;
/** Given a folder for screenshots, the tests draw large and well. Software pays for each pixel. */
const VIEWPORT = SHOTS ? { width: 960, height: 600 } : { width: 400, height: 250 };
const SETTINGS = `
[world]
name = "Gallery"
side_m = 160
corner_m = [-80, -80]

[terrain]
height_m = 0
`;
const prelude = (yaw: number) => `
local world = require("@throng")
local field, vec = world.field, world.vec
local Visitor = world.prefab("Visitor", { body = "avatar", look = { model = "figure", colour = "#dddddd" } })
world.on_join(function()
	return Visitor:spawn({ at = world.ground(0, 0), yaw = ${yaw} })
end)
`;

/** The least and greatest of hue in degrees, and the least saturation. */
type Shade = readonly [number, number, number];
const SHADES = {
  fur: [15, 40, 0.55],
  violet: [260, 320, 0.3],
  roof: [195, 225, 0.6],
  earth: [345, 360, 0.4],
} satisfies Record<string, Shade>;

useChromium();

describe.skipIf(SHARED === "")("of the public samples", () => {
  test("the fox is drawn and runs, and a change to its file shows, for which only it is fetched", async () => {
    const folder = galleryWith(`
      local look = { model = "models/Fox.gltf", scale = 0.035, animation = "run" }
      world.prefab("Fox", { look = look }):place({ at = world.ground(-3, -1), yaw = 1.9 })`);
    copySamples(folder, "gltf/Fox", "models");
    const { tab, errors } = await watch(folder);

    await eventually(async () => (await pixelsOf(tab, SHADES.fur)).share).toBeGreaterThan(0.01);
    const first = await pixelsOf(tab, SHADES.fur);
    await eventually(async () => first.unlike(await pixelsOf(tab, SHADES.fur))).toBeGreaterThan(
      0.2,
    );
    await keepShot(tab, "fox");

    const fetched: string[] = [];
    tab.context().on("request", (request) => fetched.push(request.url()));
    const fox = JSON.parse(folder.read("models/Fox.gltf"));
    fox.materials[0].pbrMetallicRoughness = { baseColorFactor: [0.4, 0, 0.8, 1] };
    folder.save("models/Fox.gltf", JSON.stringify(fox));

    await eventually(async () => (await pixelsOf(tab, SHADES.violet)).share).toBeGreaterThan(0.01);
    expect((await pixelsOf(tab, SHADES.fur)).share).toBeLessThan(0.003);
    const hash = await tab.evaluate(() => window.throng.assets.listed.get("models/Fox.gltf")?.hash);
    expect(fetched.flatMap((url) => /\/content\/(\w+)/.exec(url)?.[1] ?? [])).toEqual([hash]);
    expect(errors).toEqual([]);
  });

  test("the castle is drawn, and blocks a player for as long as it is there", async () => {
    const folder = galleryWith("");
    copySamples(folder, "gltf/Castle", "models");
    folder.save(
      "zones/keep.toml",
      `[[model]]\nfile = "models/building_castle_blue.gltf"\nat = [0, 17]\nyaw_degrees = 180\nscale = 4`,
    );
    const { tab, errors } = await watch(folder);
    await look(tab, { downPx: -50, wheelPx: 200 });

    await eventually(async () => (await pixelsOf(tab, SHADES.roof)).share).toBeGreaterThan(0.002);
    await keepShot(tab, "castle");
    await tab.keyboard.down("KeyW");

    const avatar = await avatarOf(tab);
    await eventually(async () => (await poseIn(tab, avatar))?.z).toBeGreaterThan(11);
    // Unblocked, it would by then be deep inside.
    await tab.waitForTimeout(1500);
    expect((await poseIn(tab, avatar))?.z).toBeLessThan(14);
    folder.save("zones/keep.toml", "");
    await eventually(async () => (await poseIn(tab, avatar))?.z).toBeGreaterThan(15);
    expect(errors).toEqual([]);
  });

  test("a Tiled map is drawn as a floor, which goes with its zone", async () => {
    const folder = galleryWith("", Math.PI);
    copySamples(folder, "tiled", "maps", /^(orthogonal-outside|buch-outdoor)\./);
    folder.save(
      "zones/yard.toml",
      `[[map]]\nfile = "maps/orthogonal-outside.tmx"\nat = [-22, -18]`,
    );
    const { tab, errors } = await watch(folder);
    await look(tab, { downPx: 140, wheelPx: 950 });

    await eventually(async () => (await pixelsOf(tab, SHADES.earth)).share).toBeGreaterThan(0.05);
    await keepShot(tab, "tiled");
    folder.save("zones/yard.toml", "");

    await eventually(async () => (await pixelsOf(tab, SHADES.earth)).share).toBeLessThan(0.002);
    expect(errors).toEqual([]);
  });
});

test("a zone's sound loops until it is muted, and an event's sound plays once", async () => {
  const folder = galleryWith(`
    local Rung = world.event("Rung", {}, { effects = { { kind = "sound", sound = "sounds/bell.wav" } } })
    Visitor:on(world.action("Ring", {}, { key = "R" }), function(self)
      self:emit(Rung, {})
    end)`);
  folder.save("sounds/bell.wav", wav(0.25));
  folder.save("sounds/brook.wav", wav(0.5));
  folder.save(
    "zones/brook.toml",
    `[[sound]]\nfile = "sounds/brook.wav"\nat = [5, 5]\nrange_m = 30`,
  );
  const tab = await newTab();
  const heard: string[] = [];
  await tab.exposeFunction("hear", (what: string) => heard.push(what));
  await tab.addInitScript(reportSounds);
  await visit(tab, await folder.serve());
  await untilPlaying(tab);

  await tab.keyboard.press("KeyR");
  await eventually(() => [...heard].sort()).toEqual(["start 0.25 s", "start 0.5 s looping"]);
  await tab.keyboard.press("KeyM");

  await eventually(() => heard.slice(2)).toEqual(["stop 0.5 s looping"]);
});

/** The player starts at the origin. At a yaw of zero it faces +z, with the sun behind. */
function galleryWith(script: string, yaw = 0): WorldFolder {
  const folder = WorldFolder.fresh();
  folder.save("world.toml", SETTINGS);
  folder.save("scripts/main.luau", prelude(yaw) + script);
  return folder;
}

function copySamples(folder: WorldFolder, from: string, to: string, only = /./): void {
  const source = join(SHARED, "data", from);
  for (const name of readdirSync(source).filter((each) => only.test(each)))
    folder.save(join(to, name), readFileSync(join(source, name)));
}

async function watch(folder: WorldFolder) {
  const tab = await newTab();
  await tab.setViewportSize(VIEWPORT);
  const errors = errorsOf(tab);
  const query = SHOTS ? { draw: "sharp", quality: "medium" } : { draw: "on", quality: "low" };
  await visit(tab, await folder.serve(), query);
  await untilPlaying(tab);
  return { tab, errors };
}

/** Tilts the camera down by dragging, and draws it back with the wheel. */
async function look(tab: Page, { downPx, wheelPx }: Record<"downPx" | "wheelPx", number>) {
  const [x, y] = [VIEWPORT.width / 2, 100];
  await tab.mouse.move(x, y);
  await tab.mouse.wheel(0, wheelPx);
  await tab.mouse.down();
  await tab.mouse.move(x, y + downPx);
  await tab.mouse.up();
}

async function keepShot(tab: Page, name: string): Promise<void> {
  if (!SHOTS) return;
  await tab.locator("#overlay summary").click();
  await tab.mouse.move(400, 250);
  await tab.screenshot({ path: join(SHOTS, `${name}.png`) });
}

/** Finds the pixels of a shade in a small copy of the next frame. */
async function pixelsOf(tab: Page, shade: Shade) {
  const matches = await tab.evaluate(async ([leastHue, greatestHue, leastSaturation]) => {
    await new Promise(requestAnimationFrame);
    const copy = new OffscreenCanvas(160, 100).getContext("2d")!;
    copy.drawImage(document.querySelector<HTMLCanvasElement>("#view")!, 0, 0, 160, 100);
    const { data } = copy.getImageData(0, 0, 160, 100);
    return Array.from({ length: data.length / 4 }, (_, at) => {
      const [red, green, blue] = data.subarray(at * 4);
      const turn = Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue);
      const hue = ((turn * 180) / Math.PI + 360) % 360;
      const saturation = 1 - Math.min(red, green, blue) / Math.max(red, green, blue);
      return Number(hue >= leastHue && hue <= greatestHue && saturation >= leastSaturation);
    }).join("");
  }, shade);
  const count = matches.replaceAll("0", "").length;
  return {
    matches,
    share: count / matches.length,
    /** How many pixels differ, as a share of these. */
    unlike: (other: { matches: string }) =>
      [...matches].filter((each, at) => each !== other.matches[at]).length / count,
  };
}

function reportSounds(): void {
  const { hear } = window as unknown as { hear(what: string): void };
  for (const verb of ["start", "stop"] as const) {
    const original = AudioBufferSourceNode.prototype[verb];
    AudioBufferSourceNode.prototype[verb] = function (whenS) {
      hear(`${verb} ${this.buffer?.duration} s${this.loop ? " looping" : ""}`);
      original.call(this, whenS);
    };
  }
}

/** A hum, in 8 bits. */
function wav(seconds: number): Buffer {
  const samplesPerS = 8000;
  const samples = Buffer.alloc(samplesPerS * seconds).map((_, at) => 128 + 60 * Math.sin(at / 4));
  const words = (...each: number[]) => new Uint8Array(new Uint32Array(each).buffer);
  const chunk = (name: string, ...parts: Uint8Array[]) => {
    const body = Buffer.concat(parts);
    return Buffer.concat([Buffer.from(name), words(body.length), body]);
  };
  const format = chunk("fmt ", words(0x1_0001, samplesPerS, samplesPerS, 0x8_0001));
  return chunk("RIFF", Buffer.from("WAVE"), format, chunk("data", samples));
}
