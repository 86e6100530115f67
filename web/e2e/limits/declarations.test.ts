// The limits on what scripts declare and do while they load.
import { type Bound, files, list, searches, testBounds } from "./bounds.js";

const PRELUDE = `local world = require("@throng")
local field, vec, at = world.field, world.vec, world.centre
local function piece(x) return { shape = "box", size = vec(x, 1, 1) } end
`;

const fields = (declared: string) => `world.component("A", { ${declared} })`;
const prefab = (options: string) => `world.prefab("A", { ${options} })`;
const action = (options: string) => `world.action("A", {}, { ${options} })`;
const repeat = (statement: string) => (n: number) => `for i = 1, ${n} do ${statement} end`;
const nested = (n: number) =>
  fields(`a = ${"field.list(".repeat(n)}field.bool()${", 1)".repeat(n)}`);
const spawners = (n: number, more = "") =>
  `local A = ${prefab("walker = {}")}\n` +
  repeat(`world.spawner("S" .. i, { prefab = A, ${more} })`)(n);
const mind = (tasks: number) =>
  `${prefab("")}:mind({ plans = { { steps = { "t0" } } }, tasks = { ${list(tasks, (i) => `t${i} = {}`)} } })`;

const SCRIPTS: Bound<string>[] = [
  ["100,000s of units of work", 97, searches, "runs too long", { past: 101 }],
  [
    "MiB of memory",
    120,
    (n) => `local kept = {}\n${repeat('kept[i] = string.rep("a", 2 ^ 20 - i)')(n)}`,
    "memory",
    { past: 129 },
  ],
  // Its length and its padding take three of the bytes.
  [
    "bytes of a declaration",
    1000,
    (n) => fields(`a = field.text(${n - 3})`),
    "1001 bytes; the limit is 1000",
  ],
  [
    "values of a declaration",
    8000,
    (n) => fields(`a = field.list(field.int(0, 0), ${n - 1})`),
    "8001 values; the limit is 8000",
  ],
  ["depth of a declaration", 4, nested, "at most 4 deep"],
  ["declarations of a kind", 2000, repeat('world.counter("C" .. i)'), "over the 2000 of its kind"],
  [
    "components of 1.1 KiB, in 384 KiB",
    340,
    repeat(
      `world.component("C" .. i, { a = field.enum({ ${list(32, (i) => `"${`o${i}`.padEnd(29, "a")}"`)} }) })`,
    ),
    "the limit is 393216",
    { past: 350 },
  ],
  ["inputs", 12, repeat('world.input("I" .. i)'), "over the 12 inputs"],
  ["lobbies", 64, repeat('world.lobby("L" .. i)'), "at most 64 lobbies"],
  ["spawners", 100, spawners, "at most 100 spawners"],
  [
    "pieces of scenery",
    4000,
    repeat("world.scenery({ at = at, size = vec(1, 1, 1) })"),
    "at most 4000 pieces",
  ],
  [
    "a piece's size",
    256,
    (n) => `world.scenery({ at = at, size = vec(${n}, 1, 1) })`,
    "to 256, not 257",
  ],
  ["a collider's size", 128, (n) => prefab(`collider = piece(${n})`), "to 128, not 129"],
  [
    "parts of a look",
    64,
    (n) => prefab(`look = { parts = table.create(${n}, piece(1)) }`),
    "at most 64 parts",
  ],
  [
    "slots of an inventory",
    200,
    (n) => prefab(`inventory = { slots = ${n} }`),
    "`slots` must be from 1 to 200",
  ],
  [
    "a leaderboard's size",
    100,
    (n) => `world.leaderboard("A", { size = ${n} })`,
    "`size` must be from 1 to 100",
  ],
  [
    "an action's rate",
    60,
    (n) => action(`per_second = ${n}`),
    "`per_second` must be from 0.001 to 60",
  ],
  [
    "an action's cooldown",
    3600,
    (n) => action(`cooldown_s = ${n}`),
    "`cooldown_s` must be from 0 to 3600",
  ],
  [
    "bytes of a prompt",
    80,
    (n) => action(`key = "E", prompt = string.rep("a", ${n})`),
    "at most 80 bytes",
  ],
  ["a mind's tasks", 200, mind, "at most 200 tasks"],
  [
    "a spawner's group",
    32,
    (n) => spawners(1, `group = { 1, ${n} }`),
    "`group` must be from 1 to 32",
  ],
  [
    "a walker's speed",
    30,
    (n) => prefab(`walker = { speed_m_per_s = ${n} }`),
    "`speed_m_per_s` must be from 0.1 to 30",
  ],
];

const worldWith = (script: string) => ({
  "world.toml": "[world]\nmax_instances = 1",
  "items/a.toml": "[item.a]",
  "scripts/a.luau": PRELUDE + script,
});

testBounds(
  "check",
  SCRIPTS.map(([what, limit, scriptOf, ...rest]) => [
    what,
    limit,
    (n) => worldWith(scriptOf(n)),
    ...rest,
  ]),
);

/** Spread over files, so that on a slow machine none meets the limit on its time first. */
const placed = (count: number) => ({
  ...worldWith(prefab("")),
  ...files(20, (file) => [
    `scripts/b${file}.luau`,
    `local A = require("@throng").find("A") for _ = ${file + 1}, ${count}, 20 do A:place() end`,
  ]),
});
testBounds("check", [
  ["placed entities", 200_000, placed, "at most 200000 entities", { memoryMib: 768 }],
]);
