--!strict
-- The common buildings, and what each phase of raising one takes.

local world = require("@throng")
local structures = require("../building/structures")

local vec = world.vec

--- Items, and then the seconds that one worker would need.
export type Phase = { needs: { [string]: number }, labour_s: number }
export type Kind = { title: string, size: world.Vec, phases: { Phase }, prefab: world.Prefab }

local NAMES = { "well", "workshop", "warehouse", "market", "lookout" }

local Purpose = world.component("Purpose", { kind = world.field.enum(NAMES) })
--- Finished or not. It is nobody's, so nobody can take it down.
local Commons = world.prefab("Commons", { saved = true })

local function kind(
	title: string,
	size: world.Vec,
	options: world.PrefabOptions,
	phases: { Phase }
): Kind
	options.extends, options.components = Commons, { Purpose:with({ kind = title:lower() }) }
	return {
		title = title,
		size = size,
		phases = phases,
		prefab = structures.declare(title, size, options),
	}
end

local by_name: { [string]: Kind } = {
	well = kind("Well", vec(2.4, 2.6, 2.4), {}, {
		{ needs = { flint = 10 }, labour_s = 15 },
		{ needs = { stick = 8 }, labour_s = 15 },
		{ needs = { cord = 3 }, labour_s = 20 },
	}),
	workshop = kind("Workshop", vec(7, 4.5, 5), { station = "forge" }, {
		{ needs = { stone = 60, clay = 20 }, labour_s = 900 },
		{ needs = { beam = 8, plank = 60 }, labour_s = 1800 },
		{ needs = { thatch = 20, brick = 30 }, labour_s = 1200 },
	}),
	warehouse = kind("Warehouse", vec(8, 5, 6), { inventory = { slots = 200 } }, {
		{ needs = { stone = 80 }, labour_s = 1200 },
		{ needs = { beam = 12, log = 40 }, labour_s = 2400 },
		{ needs = { plank = 100, nails = 60 }, labour_s = 1800 },
	}),
	market = kind("Market", vec(6, 3.2, 5), {}, {
		{ needs = { stone = 30, flint = 40 }, labour_s = 600 },
		{ needs = { log = 30, cord = 20 }, labour_s = 900 },
		{ needs = { cloth = 12, paint = 6 }, labour_s = 600 },
	}),
	lookout = kind("Lookout", vec(3.5, 10, 3.5), { range_m = 250 }, {
		{ needs = { stone = 30 }, labour_s = 600 },
		{ needs = { log = 50, cord = 20 }, labour_s = 1200 },
		{ needs = { plank = 30, thatch = 8 }, labour_s = 600 },
	}),
}

return { NAMES = NAMES, Commons = Commons, Purpose = Purpose, by_name = by_name }
