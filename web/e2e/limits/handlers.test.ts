// The limits that make a handler fail, each met by one message in `throng test`.
import { type Bound, lines, searches, testBounds } from "./bounds.js";

const YEAR_S = 365 * 86_400;
const OUTSIDE = "within the world's limits";

const script = (statements: string) => `local world = require("@throng")
local vec, rep = world.vec, string.rep
local Try, Note = world.message("Try", {}), world.message("Note", {})
local ball = { shape = "ball", size = vec(1, 1, 1) }
local Avatar = world.prefab("Avatar", { body = "avatar", inventory = { slots = 100 } })
local Ball = world.prefab("Ball", { body = "dynamic", collider = ball })
local Walker = world.prefab("Walker", { walker = {} })
local Mote = world.prefab("Mote")
local function keyed(count, prefix)
  local all = {}
  for i = 1, count do all[prefix .. i] = 1 end
  return all
end
${statements}`;

const SUITE = `require("@throng/test").case("it is tried", function(stage)
  local avatar = stage:join("Ada").avatar
  stage:send(avatar, "Try")
  for _, prefab in { "Ball", "Walker", "Mote" } do
    stage:send(stage:spawn(prefab, stage:position(avatar)), "Try")
  end
  stage:advance(1)
end)`;

const on = (prefab: string, body: string) => `${prefab}:on(Try, function(self) ${body} end)`;
const avatar = (body: string) => on("Avatar", body);
const mote = (body: string) => on("Mote", body);

/** Each link is attached to the one that made it. */
const chain = (parents: number) => `
  local Link = world.message("Link", { to = world.field.entity(), left = world.field.int(0, 99) })
  ${mote(`Mote:spawn():send(Link, { to = self, left = ${parents - 1} }, 0.1)`)}
  Mote:on(Link, function(self, link)
    self:attach(link.to)
    if link.left > 0 then Mote:spawn():send(Link, { to = self, left = link.left - 1 }, 0.1) end
  end)`;

const watchers = (depth: number) => `
  local Count = world.component("Count", { n = world.field.int(0, 99) })
  ${mote("self:add(Count) self:send(Note)")}
  Mote:on(Note, function(self) self:get(Count).n = 1 end)
  Mote:watch(Count, "n", function(self, n) if n > 0 and n < ${depth} then self:get(Count).n += 1 end end)`;

const mind = (facts: string, steps: number) => `Walker:mind({
    facts = function() return ${facts} end,
    plans = { { when = ${facts}, steps = table.create(${steps}, "rest") } },
    tasks = { rest = { seconds = 1 } },
  })`;

/** A handler can make only so many requests, so `count` are shared among the fewest that can. */
const shared = (count: number, each: number, prefab: string, request: string) => `
  local Share = world.message("Share", { count = world.field.int(0, ${each}) })
  ${on(prefab, `for done = 0, ${count - 1}, ${each} do self:send(Share, { count = math.min(${each}, ${count} - done) }) end`)}
  ${prefab}:on(Share, function(self, share) for _ = 1, share.count do ${request} end end)`;

const HANDLERS: Bound<string>[] = [
  [
    "units of work",
    199_000,
    (n) => mote(`for _ = 1, ${n} do end`),
    "runs too long",
    { past: 200_001 },
  ],
  [
    "messages waiting",
    524_000,
    (n) => shared(n, 10_000, "Mote", "self:send(Note, nil, 60)"),
    "524288 messages are waiting",
    { past: 524_289 },
  ],
  ["a position's x", 16e6, (n) => mote(`self.position = vec(${n}, 0, 0)`), OUTSIDE],
  [
    "a position's z",
    -16e6,
    (n) => mote(`self.position = vec(0, 0, ${n})`),
    OUTSIDE,
    { past: -16e6 - 1 },
  ],
  ["a position's y", 65_000, (n) => mote(`self.position = vec(0, ${n}, 0)`), OUTSIDE],
  ["a velocity", 10_000, (n) => mote(`self.velocity = vec(${n}, 0, 0)`), OUTSIDE],
  [
    "an avatar's speed",
    10,
    (n) => avatar(`self.speed_scale = ${n}`),
    "`speed_scale` must be from 0 to 10",
  ],
  [
    "a delay",
    YEAR_S,
    (n) => mote(`self:send(Note, nil, ${n})`),
    "`delay_s` must be from 0 to 31536000",
  ],
  [
    "a timer",
    YEAR_S,
    (n) => `local Rest = world.cooldown("Rest") ${mote(`self:start(Rest, ${n})`)}`,
    "`seconds` must be from 0 to 31536000",
  ],
  ["watchers in a row", 8, watchers, "more than 8 times over"],
  [
    "joints",
    16,
    (n) =>
      on(
        "Ball",
        `for _ = 1, ${n} do self:add_joint(nil, { kind = "rope", at = self.position }) end`,
      ),
    "at most 16 joints",
  ],
  ["parents", 7, chain, "a chain of 8"],
  [
    "items in a transaction",
    32,
    (n) => avatar(`self:transact({ create = keyed(${n}, "i") })`),
    "at most 32 items and roles",
  ],
  [
    "bytes of a tag",
    200,
    (n) => avatar(`self:transact({ create = { i1 = 1 }, tag = rep("a", ${n}) })`),
    "at most 200 bytes",
  ],
  [
    "actions to perform",
    9_500,
    (n) => shared(n, 500, "Avatar", 'self:perform("party.leave")'),
    "10000 actions wait",
    { past: 10_001 },
  ],
  [
    "bytes of JSON to read",
    790_000,
    (n) => `local text = rep(" ", ${n}) ${mote("world.from_json(text)")}`,
    "at most 960000 bytes",
    { past: 960_001 },
  ],
  [
    "depth of JSON",
    32,
    (n) => mote(`world.to_json(${"{".repeat(n)}1${"}".repeat(n)})`),
    "more than 32 deep",
  ],
  ["a mind's facts", 64, (n) => mind(`keyed(${n}, "f")`, 1), "at most 64 facts"],
  ["a plan's steps", 32, (n) => mind("{}", n), "no plan of 32 steps or fewer"],
  [
    "a walk's points",
    64,
    (n) => on("Walker", `self:walk({ along = table.create(${n}, self.position) })`),
    "at most 64 points",
  ],
];

const worldWith = (statements: string) => ({
  "world.toml": "[world]\nside_m = 50",
  "items/a.toml": lines(40, (i) => `[item.i${i}]`),
  "scripts/a.luau": script(statements),
  "tests/a.luau": SUITE,
});

testBounds(
  "test",
  HANDLERS.map(([what, limit, scriptOf, ...rest]) => [
    what,
    limit,
    (n) => worldWith(scriptOf(n)),
    ...rest,
  ]),
);

const edit = (radiusM: number) => ({
  ...worldWith(avatar(`world.reshape(self.position, { radius_m = ${radiusM}, raise_m = 1 })`)),
  "world.toml": "[terrain]\nendless = true\ntile_samples = 33",
});
const busyTest = (count: number) => ({
  "tests/a.luau": `require("@throng/test").case("it searches", function() ${searches(count)} end)`,
});
testBounds("test", [
  ["the radius of an edit", 64, edit, "`radius_m` must be from 0 to 64"],
  ["100,000s of units of work in a test", 1990, busyTest, "runs too long", { past: 2001 }],
]);
