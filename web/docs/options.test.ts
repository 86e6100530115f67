// Holds the options, choices and built-in messages of the type definitions to the engine's.
// Given a name that it does not know, the engine lists all that it does.
import { test } from "vitest";
import { definitionsIn } from "./definitions.js";
import { NewWorld } from "./world.js";

/** From a type, or a `Type.member`, to Luau that gives it the unknown name `zzzz`. */
type Probes = Record<string, string>;

const prefab = (options: string) => `world.prefab("P", { ${options} })`;
const look = (options: string) => prefab(`look = { ${options} }`);
const scenery = (options: string) => `world.scenery({ at = v, size = v, ${options} })`;
const effect = (options: string) => `world.event("E", {}, { effects = { { ${options} } } })`;
const spawner = (options: string) => `world.spawner("S", { prefab = Avatar, ${options} })`;

const WHILE_LOADING: Probes = {
  ActionOptions: `world.action("A", {}, { zzzz = 1 })`,
  "ActionOptions.cost": `world.action("A", {}, { cost = { component = Tally, field = "n", zzzz = 1 } })`,
  Body: prefab(`body = "zzzz"`),
  Collider: prefab("collider = { size = v, zzzz = 1 }"),
  ComponentOptions: `world.component("C", {}, { zzzz = 1 })`,
  "ComponentOptions.visible": `world.component("C", {}, { visible = "zzzz" })`,
  Effect: effect(`kind = "beam", zzzz = 1`),
  "Effect.kind": effect(`kind = "zzzz"`),
  EventOptions: `world.event("E", {}, { zzzz = 1 })`,
  Form: scenery(`shape = "zzzz"`),
  Inventory: prefab("inventory = { slots = 1, zzzz = 1 }"),
  "Inventory.access": prefab(`inventory = { slots = 1, access = "zzzz" }`),
  Light: look("light = { zzzz = 1 }"),
  LobbyOptions: `world.lobby("L", { zzzz = 1 })`,
  Look: look("zzzz = 1"),
  "Look.models": look(`models = { by = "Tally.n", files = {}, zzzz = 1 }`),
  Migration: "Tally:migrate(1, { zzzz = 1 })",
  Mind: "Avatar:mind({ plans = {}, zzzz = 1 })",
  Paint: look(`colour = { by = "Tally.n", colours = {}, zzzz = 1 }`),
  Part: look("parts = { { size = v, zzzz = 1 } }"),
  Piece: scenery("zzzz = 1"),
  Plan: "Avatar:mind({ plans = { { steps = {}, zzzz = 1 } } })",
  PrefabOptions: prefab("zzzz = 1"),
  Senses: prefab("senses = { zzzz = 1 }"),
  Spawn: "Avatar:place({ zzzz = 1 })",
  Spawner: spawner("zzzz = 1"),
  "Spawner.during": spawner("during = { raid = { zzzz = 1 } }"),
  Substance: scenery(`kind = "zzzz"`),
  Surface: scenery(`surface = "zzzz"`),
  Vehicle: prefab("vehicle = { zzzz = 1 }"),
  Visibility: prefab(`visible = "zzzz"`),
  Walker: prefab("walker = { zzzz = 1 }"),
  "World.input": `world.input("I", { zzzz = 1 })`,
  "World.leaderboard": `world.leaderboard("B", { zzzz = 1 })`,
  "World.timer": `world.timer("T", { zzzz = 1 })`,
};

const IN_A_HANDLER: Probes = {
  Explosion: "self:explode({ radius_m = 1, zzzz = 1 })",
  Filter: "world.nearby(v, 1, { zzzz = 1 })",
  Joint: `self:add_joint(nil, { kind = "ball", at = v, zzzz = 1 })`,
  "Joint.kind": `self:add_joint(nil, { kind = "zzzz", at = v })`,
  Fetch: `self:fetch({ url = "", zzzz = 1 })`,
  Reshaping: "world.reshape(v, { radius_m = 1, zzzz = 1 })",
  Transaction: "self:transact({ zzzz = 1 })",
  Walk: "self:walk({ zzzz = 1 })",
  "World.paint": `world.paint(v, { radius_m = 1, texture = "", zzzz = 1 })`,
  "World.record": `world.record("e", { zzzz = 1 })`,
};

const OF_A_BOT: Probes = {
  Controls: "ada:steer({ zzzz = 1 })",
  Filter: "ada:nearby(1, { zzzz = 1 })",
};

const OF_A_STAGE: Probes = { "Stage.join": `stage:join("Bo", { zzzz = 1 })` };

/** A task is read in one of two ways, by whether it has `plans`. */
const TASKS = ["zzzz = 1", "plans = {}, zzzz = 1"].map(
  (task) => `Avatar:mind({ plans = {}, tasks = { t = { ${task} } } })`,
);

const EXPECT = `local function expect(what, declared, ...)
  local offered = {}
  for _, probe in { ... } do
    local _, failure = pcall(probe)
    local said = tostring(failure)
    assert(string.find(said, "zzzz", 1, true), what .. " was not reached: " .. said)
    local listed = string.split(said, "there are: ")[2]
    for _, name in if listed then string.split(string.split(listed, "\\n")[1], ", ") else {} do
      table.insert(offered, name)
    end
  end
  table.sort(offered)
  local names = table.concat(offered, " ")
  assert(names == declared, what .. " is declared with: " .. declared .. "; and has: " .. names)
end`;

/** The keys of a table's type, or else the strings of a union. */
function namesIn(file: string, path: string): string[] {
  const [typeName, memberName] = path.split(".");
  const { type, members } = definitionsIn(file).find(({ name }) => name === typeName)!;
  if (!memberName && members.length > 0) return members.map(({ name }) => name);
  const text = memberName ? members.find(({ name }) => name === memberName)!.type : type;
  const table = /\{.*\}/.exec(text)?.[0];
  const found = table ? table.matchAll(/(\w+):/g) : text.matchAll(/"(\w+)"/g);
  return [...found].map(([, name]) => name);
}

function expectation(file: string, path: string, ...probes: string[]): string {
  const functions = probes.map((probe) => `function() ${probe} end`).join(", ");
  return `expect("${path}", "${namesIn(file, path).sort().join(" ")}", ${functions})`;
}

function expectations(file: string, probes: Probes): string {
  const lines = Object.entries(probes).map(([path, probe]) => expectation(file, path, probe));
  return lines.join("\n");
}

function messages(): Probes {
  const { members } = definitionsIn("init.luau").find(({ name }) => name === "World")!;
  const names = members.filter(({ type }) => type.startsWith("Message<")).map(({ name }) => name);
  return Object.fromEntries(
    names.map((name) => [`World.${name}`, `self:send(world.${name}, { zzzz = 1 })`]),
  );
}

test("the engine takes just the options, choices and fields of messages that the types declare", () => {
  const world = new NewWorld();
  world.save(
    "scripts/probe.luau",
    `local world = require("@throng")
    ${EXPECT}
    local v, Avatar = world.vec(1, 1, 1), world.find("Avatar")
    local Tally = world.component("Tally", { n = world.field.int(0, 9) }, { saved = true })
    ${expectations("init.luau", WHILE_LOADING)}
    ${expectation("init.luau", "Task", ...TASKS)}
    Avatar:on(world.action("Probe", {}), function(self)
      ${expectations("init.luau", { ...IN_A_HANDLER, ...messages() })}
    end)`,
  );
  world.save(
    "tests/probe.luau",
    `local test = require("@throng/test")
    ${EXPECT}
    test.case("options", function(stage)
      local ada = stage:join("Ada")
      test.equal(stage:act(ada, "Probe").ok, true)
      ${expectations("bot.luau", OF_A_BOT)}
      ${expectations("test.luau", OF_A_STAGE)}
    end)`,
  );
  world.expectTestsToPass(1, "--only", "options");
});
