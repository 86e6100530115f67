// Writes the models, textures, sounds and icons: `node art/make.mjs`, with Node 20 or later.
import { mkdirSync, writeFileSync } from "node:fs";
import { URL } from "node:url";
import { BARROW } from "./barrow.mjs";
import { BEASTS } from "./beasts.mjs";
import { BUILDINGS } from "./buildings.mjs";
import { glb } from "./glb.mjs";
import { TEXTURES } from "./ground.mjs";
import { ICONS } from "./icons.mjs";
import { PEOPLE } from "./people.mjs";
import { SOUNDS } from "./sounds.mjs";
import { TRADES } from "./trades.mjs";
import { WILDS } from "./wilds.mjs";

write("models", "glb", { ...WILDS, ...BUILDINGS, ...TRADES, ...BARROW, ...PEOPLE, ...BEASTS }, glb);
write("textures", "png", TEXTURES);
write("sounds", "wav", SOUNDS);
write("client/icons", "svg", ICONS);

function write(folder, extension, all, toBytes = (bytes) => bytes) {
  const place = new URL(`../${folder}/`, import.meta.url);
  mkdirSync(place, { recursive: true });
  for (const [name, it] of Object.entries(all)) {
    writeFileSync(new URL(`${name}.${extension}`, place), toBytes(it));
  }
}
