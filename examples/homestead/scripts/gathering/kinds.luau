--!strict
-- What can be gathered, by the name of its prefab. Its model and its object in land/land.toml have
-- that name in lower case.

local world = require("@throng")

export type Tool = { role: string, missing: string }
export type Kind = {
	item: string,
	--- How many times it can be gathered before it is spent.
	stock: number,
	regrow_s: number,
	--- Nothing of it shows while it is spent.
	vanishes: boolean?,
	--- It is only ever placed, and is no object of the land.
	is_relic: boolean?,
	tool: Tool?,
	collider: world.Collider?,
}

local AXE = { role = "chopper", missing = "You need a sound axe" }
local PICK = { role = "breaker", missing = "You need a sound pick" }

local TRUNK: world.Collider = { shape = "cylinder", size = world.vec(0.7, 3, 0.7) }
local LUMP: world.Collider = { shape = "cylinder", size = world.vec(1.7, 1.2, 1.7) }

local TREE: Kind = { item = "log", stock = 5, regrow_s = 120, tool = AXE, collider = TRUNK }

local function by_hand(item: string): Kind
	return { item = item, stock = 10, regrow_s = 10 }
end

local function loose(item: string): Kind
	local kind = by_hand(item)
	kind.vanishes = true
	return kind
end

local function lump(item: string, regrow_s: number): Kind
	return { item = item, stock = 4, regrow_s = regrow_s, tool = PICK, collider = LUMP }
end

local kinds: { [string]: Kind } = {
	Branches = loose("stick"),
	Stones = by_hand("flint"),
	Flax = by_hand("fibre"),
	Bramble = by_hand("berries"),
	Mushrooms = loose("mushroom"),
	Oak = TREE,
	Birch = TREE,
	Pine = TREE,
	Boulder = lump("stone", 180),
	Wreck = lump("scrap", 900),
}
kinds.Wreck.is_relic = true

return kinds
