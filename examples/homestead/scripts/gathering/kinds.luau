--!strict
-- What can be gathered, by the name of its prefab. Its model and its object in land/land.toml have
-- that name in lower case.

local world = require("@throng")

local vec = world.vec

export type Tool = { role: string, shown: string }
export type Kind = {
	--- An item, or with `loot` the first part of a loot table's name, which a ring completes.
	gives: string,
	loot: boolean?,
	--- How many times it can be gathered before it is spent.
	stock: number,
	regrow_s: number,
	--- Nothing of it shows while it is spent.
	vanishes: boolean?,
	tool: Tool?,
	collider: world.Collider?,
}

local AXE, PICK = { role = "chopper", shown = "axe" }, { role = "breaker", shown = "pick" }

local TRUNK: world.Collider = { shape = "cylinder", size = vec(0.7, 3, 0.7) }
local LUMP: world.Collider = { shape = "cylinder", size = vec(1.7, 1.2, 1.7) }
local BOX: world.Collider = { shape = "box", size = vec(1.1, 0.8, 0.8) }

local TREE: Kind = { gives = "log", stock = 5, regrow_s = 120, tool = AXE, collider = TRUNK }

local by_prefab: { [string]: Kind } = {
	Branches = { gives = "stick", stock = 10, regrow_s = 10, vanishes = true },
	Mushrooms = { gives = "mushroom", stock = 10, regrow_s = 10, vanishes = true },
	Stones = { gives = "flint", stock = 10, regrow_s = 10 },
	Flax = { gives = "fibre", stock = 10, regrow_s = 10 },
	Bramble = { gives = "berries", stock = 10, regrow_s = 10 },
	Clay = { gives = "clay", stock = 6, regrow_s = 120 },
	Oak = TREE,
	Birch = TREE,
	Pine = TREE,
	Boulder = { gives = "stone", stock = 4, regrow_s = 180, tool = PICK, collider = LUMP },
	Ore = { gives = "ore", stock = 4, regrow_s = 300, tool = PICK, collider = LUMP },
	Wreck = {
		gives = "wreck",
		loot = true,
		stock = 4,
		regrow_s = 900,
		tool = PICK,
		collider = LUMP,
	},
	Crate = { gives = "crate", loot = true, stock = 1, regrow_s = 600, collider = BOX },
}

local LOW: { [string]: boolean } = { bush = true }
for name, kind in by_prefab do
	LOW[name:lower()] = kind.collider == nil
end

local kinds = { by_prefab = by_prefab }

--- Whether an object of the land can be walked through, and built over.
function kinds.is_low(object: string): boolean
	return LOW[object] == true
end

return kinds
