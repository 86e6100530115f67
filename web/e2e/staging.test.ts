// What a client module adds to the picture, and looks that shine or change their model.
import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { errorsOf, eventually, newTab, useChromium, visit } from "./browser.js";
import { WorldFolder } from "./folders.js";

const SCRIPT = `
local world = require("@throng")
local Flag = world.component("Flag", { up = world.field.int(0, 1) })
local light = { colour = "#ff0000", range_m = 8, intensity = 3, height_m = 1 }
local Avatar = world.prefab("Avatar", { body = "avatar", look = { model = "figure", colour = "#dddddd", light = light } })
local models = { by = "Flag.up", files = { ["1"] = "models/flag.gltf" } }
local Pole = world.prefab("Pole", { components = { Flag }, look = { models = models, scale = 12, colour = "#ff00ff" } })
local Raise = world.message("Raise", {})
Pole:place({ at = world.centre + world.vec(9, 0, 9), yaw = math.pi })
world.on_join(function()
	return Avatar:spawn({ at = world.centre })
end)
Avatar:on(world.action("Hoist", { pole = world.field.entity() }, { key = "G", targets = { Pole }, range_m = 20 }), function(_, given)
	if given.pole then
		given.pole:send(Raise)
	end
end)
Pole:on(Raise, function(self)
	self:get(Flag).up = 1
end)
`;
const MODULE = `export default (viewer) => {
  const { x, z } = viewer.client.pose(viewer.client.avatar) ?? { x: 40, z: 40 };
  viewer.hour = 0;
  Object.assign(viewer.addPreview("Pole", { Flag: { up: 1 } }), { at: { x: x - 9, z: z + 9 }, yaw: 3 });
  Object.assign(viewer.addRing(), { at: { x, z }, radiusM: 4, colour: "#0000ff" });
};`;

useChromium();

test("a module brings night, a preview and a ring, which go with it; a field changes a model", async () => {
  const folder = WorldFolder.copyOf("commons");
  folder.save("scripts/main.luau", SCRIPT);
  folder.save("client/main.js", MODULE);
  folder.save("models/flag.gltf", readFileSync(new URL("plain/models/bush.gltf", import.meta.url)));
  const tab = await newTab({ viewport: { width: 320, height: 200 } });
  const errors = errorsOf(tab);
  await visit(tab, await folder.serve(), { draw: "on" });

  await eventually(() => coloursIn(tab)).toEqual(["night", "lamp", "preview", "ring"]);

  await tab.keyboard.press("KeyG");
  folder.save("client/main.js", "export default function () {}");

  await eventually(() => coloursIn(tab)).toEqual(["lamp", "flag"]);
  expect(errors).toEqual([]);
});

/** The things whose colours the next frame has enough of. */
function coloursIn(tab: Page): Promise<string[]> {
  return tab.evaluate(async () => {
    await new Promise(requestAnimationFrame);
    const copy = new OffscreenCanvas(160, 100).getContext("2d")!;
    copy.drawImage(document.querySelector<HTMLCanvasElement>("#view")!, 0, 0, 160, 100);
    const { data } = copy.getImageData(0, 0, 160, 100);
    const pixels = Array.from({ length: data.length / 4 }, (_, at) => data.subarray(at * 4));
    type Test = (red: number, green: number, blue: number) => boolean;
    const signs: [name: string, leastShare: number, Test][] = [
      ["night", 0.4, (red, green, blue) => Math.max(red, green, blue) < 100],
      ["lamp", 0.02, (red, green, blue) => red > green + 30 && red > blue + 60],
      ["preview", 0.005, (red, green, blue) => green > red + 70 && blue > red + 20 && green > blue],
      ["ring", 0.002, (red, green, blue) => blue > 170 && Math.max(red, green) < 70],
      ["flag", 0.005, (red, green, blue) => Math.min(red, blue) > green + 100],
    ];
    return signs.flatMap(([name, leastShare, matches]) => {
      const count = pixels.filter(([red, green, blue]) => matches(red, green, blue)).length;
      return count / pixels.length > leastShare ? name : [];
    });
  });
}
