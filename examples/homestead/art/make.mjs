// Writes the models, textures, sounds and icons: `node art/make.mjs`, with Node 20 or later.
import { mkdirSync, writeFileSync } from "node:fs";
import { URL } from "node:url";
import { BARROW } from "./barrow.mjs";
import { BEASTS } from "./beasts.mjs";
import { BUILDINGS } from "./buildings.mjs";
import { COMMONS } from "./commons.mjs";
import { CROPS } from "./crops.mjs";
import { EMBLEMS } from "./emblems.mjs";
import { glb } from "./glb.mjs";
import { TEXTURES } from "./ground.mjs";
import { HOMES } from "./homes.mjs";
import { ICONS } from "./icons.mjs";
import { PEOPLE } from "./people.mjs";
import { PROPS } from "./props.mjs";
import { RUINS } from "./ruins.mjs";
import { SITES } from "./sites.mjs";
import { SOUNDS } from "./sounds.mjs";
import { STATIONS } from "./stations.mjs";
import { TRADES } from "./trades.mjs";
import { WILDS } from "./wilds.mjs";

const LAND = { ...WILDS, ...RUINS, ...BARROW };
const VILLAGE = { ...BUILDINGS, ...TRADES, ...COMMONS, ...SITES };
const BELONGINGS = { ...HOMES, ...STATIONS, ...CROPS, ...PROPS };

write("models", "glb", { ...LAND, ...VILLAGE, ...BELONGINGS, ...PEOPLE, ...BEASTS }, glb);
write("textures", "png", TEXTURES);
write("sounds", "wav", SOUNDS);
write("client/icons", "svg", { ...ICONS, ...EMBLEMS });

function write(folder, extension, all, toBytes = (bytes) => bytes) {
  const place = new URL(`../${folder}/`, import.meta.url);
  mkdirSync(place, { recursive: true });
  for (const [name, it] of Object.entries(all)) {
    writeFileSync(new URL(`${name}.${extension}`, place), toBytes(it));
  }
}
