--!strict
-- Where beasts come from: a herd on the meadow, a pack at the den, more of each farther out, and
-- thieves by night.

local world = require("@throng")
local day = require("../day")
local deer = require("./deer")
local places = require("../places")
local safety = require("./safety")
local thieves = require("./thieves")
local wolves = require("./wolves")

local HERD, PACK = { 4, 6 }, { 3, 4 }
local WILD_HERDS_M, WILD_PACKS_M = 320, 380
-- The barrow's instance is a copy of the whole map, and nothing out of doors matters there.
local NOT_IN_THE_BARROW: { [string]: { per_area: number?, per_world: number? } } =
	{ [places.HALLS_ZONE] = { per_area = 0, per_world = 0 } }

local function beyond(from_beacon_m: number): (world.Vec) -> boolean
	return function(at: world.Vec): boolean
		return places.apart_m(at, world.centre) > from_beacon_m
	end
end

--- One group, which comes back while nobody is looking.
local function haunt(name: string, prefab: world.Prefab, group: { number }, at: world.Vec)
	world.spawner(name, {
		prefab = prefab,
		group = group,
		at = at,
		radius_m = 10,
		every_s = 1,
		per_world = group[2],
		during = NOT_IN_THE_BARROW,
	})
end

haunt("MeadowHerd", deer.Deer, HERD, places.MEADOW)
haunt("DenPack", wolves.Wolf, PACK, places.DEN)

world.spawner("WildHerds", {
	prefab = deer.Deer,
	group = HERD,
	every_s = 5,
	per_area = 8,
	area_m = 300,
	per_world = 300,
	where = beyond(WILD_HERDS_M),
	during = NOT_IN_THE_BARROW,
})
world.spawner("WildPacks", {
	prefab = wolves.Wolf,
	group = PACK,
	every_s = 10,
	per_area = 4,
	area_m = 300,
	per_world = 100,
	where = beyond(WILD_PACKS_M),
	during = NOT_IN_THE_BARROW,
})
world.spawner("NightThieves", {
	prefab = thieves.Thief,
	every_s = 20,
	per_area = 1,
	area_m = 150,
	per_world = 60,
	where = function(at: world.Vec): boolean
		return day.part() == "night" and safety.is_wild(at)
	end,
	during = NOT_IN_THE_BARROW,
})
