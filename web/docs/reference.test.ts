// Holds the reference to the type definitions, and those to the engine.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { definitionsIn, MODULES } from "./definitions.js";
import { PAGE, reference } from "./reference.js";
import { NewWorld } from "./world.js";

const FILES = MODULES.map(({ file }) => file);
const definitions = FILES.flatMap(definitionsIn);

/** Luau that fails unless `value` has each member of a type, and has functions where it says so. */
function probe(value: string, typeName: string): string {
  const { members } = definitions.find((it) => it.name === typeName && it.members.length > 0)!;
  const check = ({ name, type }: (typeof members)[number]) => {
    const member = `(${value}).${name}`;
    if (type.includes("->")) return `assert(type(${member}) == "function", "no ${name}")`;
    // These raise an error for a name that they do not know, so their members may be nil.
    const mayBeNil = ["Entity", "World"].includes(typeName) && type.endsWith("?");
    return mayBeNil ? `local _ = ${member}` : `assert(${member} ~= nil, "no ${name}")`;
  };
  return members.map(check).join("\n");
}

/** Luau that fails if a table has a member that its type does not declare. */
function noMore(value: string, typeName: string): string {
  const { members } = definitions.find((it) => it.name === typeName)!;
  const known = members.map(({ name }) => `"${name}"`).join(", ");
  return `for name in ${value} do assert(table.find({ ${known} }, name), name .. " has no type") end`;
}

test("the reference is what `npm run reference` makes of the types", () => {
  expect(readFileSync(PAGE, "utf8")).toBe(reference());
});

test("no type or member is missed in reading the definitions", () => {
  for (const file of FILES) {
    const url = new URL(`../../crates/script/types/${file}`, import.meta.url);
    const declared = readFileSync(url, "utf8").matchAll(
      /^(?:(?:export )?type (\S+)|\t(?:read )?(\w+):)/gm,
    );
    const read = definitionsIn(file).flatMap((it) => [it, ...it.members].map(({ name }) => name));
    expect(read).toEqual([...declared].map(([, type, member]) => type ?? member));
  }
});

test("every member that the types declare exists in the engine", () => {
  const world = new NewWorld();
  world.save(
    "scripts/probe.luau",
    `local world = require("@throng")
    ${probe("world", "World")}
    ${noMore("world", "World")}
    ${probe("world.field", "FieldKinds")}
    ${noMore("world.field", "FieldKinds")}
    ${probe("world.centre", "VecFields")}
    ${probe("world.find('Avatar')", "Prefab")}
    local Probe = world.action("Probe", {}, { aimed = true })
    world.find("Avatar"):on(Probe, function(self, _, shot)
      ${probe("self", "Entity")}
      ${noMore("shot", "Shot")}
      self.team = "red"
    end)`,
  );
  world.save(
    "tests/probe.luau",
    `local test = require("@throng/test")
    ${probe("test", "Test")}
    ${noMore("test", "Test")}
    test.case("members", function(stage)
      local ada = stage:join("Ada")
      test.equal(stage:act(ada, "Probe", {}, ada.position).ok, true)
      stage:advance(1)
      ${probe("stage", "Stage")}
      ${probe("ada", "Player")}
      ${probe("ada:see(ada.avatar)", "Seen")}
      ${noMore("ada:see(ada.avatar)", "Seen")}
    end)`,
  );
  world.expectTestsToPass(2);
});
