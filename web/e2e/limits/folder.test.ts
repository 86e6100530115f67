// The limits on the files of a world's folder, as `throng check` holds them.
import { describe } from "vitest";
import { files, lines, list, testBounds, text } from "./bounds.js";
import { type Files, MIB } from "./capped.js";
import { png } from "./png.js";

const over = (mib: number) => `the file is over the limit of ${mib} MiB`;
/** Filled to a size by a comment. */
const toml = (bytes: number, start = "") => `${start}\n#`.padEnd(bytes, "a");
const items = (count: number) => lines(count, (i) => `[item.i${i}]`);
const WIN = 'title = "A quest"\n[step.win]\nends = "won"\n';

describe("sizes", () => {
  const model = (bytes: number) => ({
    "models/a.gltf": JSON.stringify({
      asset: { version: "2.0" },
      buffers: [{ uri: "a.bin", byteLength: bytes }],
    }),
    "models/a.bin": bytes,
  });
  const parts = (folder: string, bytes: number, each: number) =>
    files(Math.ceil(bytes / each), (i) => [`${folder}/${i}.bin`, Math.min(each, bytes - i * each)]);
  testBounds("check", [
    ["bytes of world.toml", MIB, (n) => ({ "world.toml": toml(n) }), over(1)],
    ["bytes of a script", MIB, (n) => ({ "scripts/a.luau": "--".padEnd(n, "a") }), over(1)],
    ["bytes of a file of items", MIB, (n) => ({ "items/a.toml": toml(n) }), over(1)],
    ["bytes of a quest", MIB, (n) => ({ "quests/a.toml": toml(n, WIN) }), over(1)],
    ["bytes of a zone", 8 * MIB, (n) => ({ "zones/a.toml": toml(n) }), over(8)],
    ["bytes of a client's file", 16 * MIB, (n) => ({ "client/a.bin": n }), over(16)],
    ["bytes of an asset", 128 * MIB, model, over(128), { memoryMib: 1024 }],
    [
      "files of code",
      2000,
      (n) => files(n, (i) => [`scripts/${i}.luau`, ""]),
      "more than 2000 files",
    ],
    [
      "bytes of code",
      64 * MIB,
      (n) => parts("client", n, 16 * MIB),
      "or 64 MiB",
      { memoryMib: 768 },
    ],
    [
      "files of content",
      50_000,
      (n) => files(n, (i) => [`models/${i}.bin`, ""]),
      "more than 50000 files",
      { onlyPast: true },
    ],
    ["bytes of content", 16_384 * MIB, (n) => parts("models", n, 128 * MIB), "or 16384 MiB"],
    [
      "depth of code",
      12,
      (n) => ({ [`scripts/${"a/".repeat(n)}a.luau`]: "" }),
      "more than 12 deep",
    ],
    [
      "depth of content",
      12,
      (n) => ({ [`zones/${"a/".repeat(n)}a.toml`]: "" }),
      "more than 12 deep",
    ],
  ]);
});

describe("items", () => {
  const file = (contents: string) => ({ "items/a.toml": contents });
  const recipe = (n: number) =>
    `${items(n)}[item.a]\n[recipe.a]\nneeds = { ${list(n, (i) => `i${i} = 1`)} }`;
  const loot = (entries: string) => file(`[item.a]\n[loot.a]\nentries = [${entries}]`);
  testBounds("check", [
    ["entries", 2000, (n) => file(items(n)), "over 2000 items, recipes and loot tables"],
    ["bytes of a name", 64, (n) => file(`[item.${text(n)}]`), "a name is up to 64 letters"],
    ["a recipe's roles", 16, (n) => file(recipe(n)), "over 16 roles"],
    [
      "a loot table's entries",
      64,
      (n) => loot(list(n, () => '{ item = "a" }')),
      "up to 64 `entries`",
    ],
    ["slots of loot", 20, (n) => loot(`{ item = "a", count = ${n} }`), "21 slots; the limit is 20"],
  ]);
});

describe("quests", () => {
  const file = (contents: string) => ({ "quests/a.toml": contents });
  const chain = (steps: number) =>
    'title = "A chain"\nfacts = "f0"\n' +
    lines(
      steps,
      (i) =>
        `[step.s${i}]\ntakes = "f${i}"\n` +
        (i + 1 < steps ? `gives = "f${i + 1}"` : 'ends = "won"'),
    );
  const chains = (steps: number) =>
    files(Math.ceil(steps / 200), (i) => [
      `quests/q${i}.toml`,
      chain(Math.min(200, steps - 200 * i)),
    ]);
  testBounds("check", [
    ["steps of one", 200, (n) => file(chain(n)), "a quest has at most 200 steps"],
    ["steps of all", 2000, chains, "at most 2000 steps in all"],
    [
      "names in a list",
      16,
      (n) => file(`${WIN}gives = [${list(n, (i) => `"f${i}"`)}]`),
      "a list has up to 16",
    ],
    ["bytes of text", 1000, (n) => file(`${WIN}log = "${text(n)}"`), "from 1 to 1000 bytes"],
  ]);
});

describe("zones", () => {
  const file = (contents: string) => ({ "zones/a.toml": contents });
  const piece = (x: number, z: number, sideM = 1) =>
    `[[piece]]\nat = [${x}, ${z}]\nsize = [${sideM}, 1, ${sideM}]\n`;
  const zones = (count: number, contents: string) =>
    files(count, (i) => [`zones/z${i}.toml`, contents]);
  const dungeon = (side: number, more = "") => ({
    ...file(`[[dungeon]]\nat = [250, 100]\nsize = [${side}, 41]\n${more}`),
    "world.toml": "[terrain]\nheight_m = 0",
  });
  const locked = (keys: number): Files => ({
    ...dungeon(41, `keys = ${keys}\ndoor = "Door"\nkey = "Key"\nnumber = "Lock.number"`),
    "scripts/a.luau": `local world = require("@throng")
      local options = { components = { world.component("Lock", { number = world.field.int(0, 9) }) } }
      world.prefab("Door", options)
      world.prefab("Key", options)`,
  });
  testBounds("check", [
    ["zones", 20_000, (n) => zones(n, ""), "at most 20000 zones"],
    [
      "zones for one party",
      63,
      (n) => zones(n, `loaded = false\n${piece(0, 0)}`),
      "more than 63 zones",
    ],
    [
      "things",
      20_000,
      (n) => file(lines(n, (i) => piece(2 * (i % 150), 2 * Math.floor(i / 150)))),
      "at most 20000 things",
    ],
    ["a thing's size", 256, (n) => file(piece(0, 0, n)), "256"],
    ["a thing's greatest x", 2000, (n) => file(piece(n, 0)), "2000"],
    ["a thing's least z", -2000, (n) => file(piece(0, n)), "-2000", { past: -2001 }],
    // Each counts as the square around its circle, which is 131,072 m².
    [
      "pieces of 256 m that cover 16 km²",
      122,
      (n) => file(piece(0, 0, 256).repeat(n)),
      "at most 16 km²",
    ],
    ["a dungeon's least side", 7, dungeon, "7 to 255", { past: 6 }],
    ["a dungeon's greatest side", 255, dungeon, "7 to 255", { onlyPast: true }],
    ["a dungeon's keys", 8, locked, "`keys` must be a whole number from 0 to 8"],
  ]);
});

describe("endless land", () => {
  const land = (contents: string) => ({
    "world.toml": "[terrain]\nendless = true",
    "land/land.toml": contents,
    "land/a.png": png(8, 8),
    "scripts/a.luau": 'require("@throng").prefab("Rock", { saved = true })',
  });
  const heightmap = (i: number) =>
    `[heightmap.h${i}]\nfile = "land/a.png"\nside_m = 100\ncorner_m = [${1000 * i}, 0]`;
  const object = (widthM: number) =>
    `[object.a]\nkind = 1\nprefab = "Rock"\ncollider = { shape = "box", size = [${widthM}, 1, 1] }`;
  testBounds("check", [
    ["biomes", 64, (n) => land(lines(n, (i) => `[biome.b${i}]`)), "more than 64 biomes"],
    ["heightmaps", 32, (n) => land(lines(n, heightmap)), "more than 32 heightmaps"],
    ["an object's width", 8, (n) => land(object(n)), "at most 8 m wide"],
  ]);
});
