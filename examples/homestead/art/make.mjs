// Writes this world's models, textures and sounds: `node art/make.mjs`, with Node 20 or later.
import { mkdirSync, writeFileSync } from "node:fs";
import { URL } from "node:url";
import { BUILDINGS } from "./buildings.mjs";
import { glb } from "./glb.mjs";
import { TEXTURES } from "./ground.mjs";
import { SOUNDS } from "./sounds.mjs";
import { SURVIVOR } from "./survivor.mjs";
import { WILDS } from "./wilds.mjs";

write("models", "glb", { ...WILDS, ...BUILDINGS, survivor: SURVIVOR }, glb);
write("textures", "png", TEXTURES);
write("sounds", "wav", SOUNDS);

function write(folder, extension, all, toBytes = (bytes) => bytes) {
  const place = new URL(`../${folder}/`, import.meta.url);
  mkdirSync(place, { recursive: true });
  for (const [name, it] of Object.entries(all)) {
    writeFileSync(new URL(`${name}.${extension}`, place), toBytes(it));
  }
}
