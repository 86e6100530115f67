--!strict
-- Gets an item: by gathering it, or by getting what its recipe needs and crafting that.

local api = require("@throng/bot")
local bag = require("../chores/bag")
local minds = require("./mind")
local walking = require("./walking")

type Source = { prefabs: { string }, tool: string? }

local SOURCES: { [string]: Source } = {
	stick = { prefabs = { "Branches" } },
	flint = { prefabs = { "Stones" } },
	fibre = { prefabs = { "Flax" } },
	berries = { prefabs = { "Bramble" } },
	mushroom = { prefabs = { "Mushrooms" } },
	clay = { prefabs = { "Clay" } },
	carrot_seed = { prefabs = { "Crate" } },
	log = { prefabs = { "Oak", "Birch", "Pine" }, tool = "axe" },
	stone = { prefabs = { "Boulder" }, tool = "pick" },
}
-- What it would rather fill each role with.
local FILLERS: { [string]: string } = {
	handle = "stick",
	fuel = "stick",
	edge = "flint",
	masonry = "flint",
	binding = "cord",
	cover = "thatch",
	timber = "log",
	board = "plank",
	dye = "berries",
	produce = "berries",
	chopper = "axe",
}
local STATIONS: { [string]: string } = { workbench = "Workbench", fire = "Campfire" }
local GATHER_M, NEAR_M, FAR_M = 2.4, 25, 90
local PATIENCE_S = 30

local getting = {}
-- Every bot has the same, and each copy is the whole catalogue.
local known: { recipes: any } = { recipes = nil }

local function fresh_source(bot: api.Player, prefabs: { string }, radius_m: number): api.Seen?
	local best: api.Seen? = nil
	for _, prefab in prefabs do
		for _, seen in bot:nearby(radius_m, { prefab = prefab, limit = 4 }) do
			local stock = bot:get(seen.id, "Stock")
			if stock and not stock.spent and (not best or seen.distance_m < best.distance_m) then
				best = seen
			end
		end
	end
	return best
end

--- Until someone is by it, a plant is an object of the land and no entity.
local function scout(bot: api.Player, prefabs: { string }): api.Vec
	for _, radius_m in { NEAR_M, FAR_M } do
		local seen = fresh_source(bot, prefabs, radius_m)
		if seen then
			return seen.position
		end
		for _, prefab in prefabs do
			local objects = bot:objects(radius_m, prefab:lower())
			if #objects > 0 then
				return objects[math.random(math.min(#objects, 2))].at
			end
		end
	end
	return minds.around(bot.position, FAR_M, 1.5 * FAR_M)
end

local function gather(bot: api.Player, mind: minds.Mind, item: string)
	local prefabs, quarry = SOURCES[item].prefabs, mind.quarry
	if not quarry or quarry.item ~= item or bot.time_s > quarry.until_s then
		quarry = { item = item, at = scout(bot, prefabs), until_s = bot.time_s + PATIENCE_S }
		mind.quarry = quarry
	end
	if walking.reach(bot, mind, assert(quarry).at, GATHER_M) then
		local source = fresh_source(bot, prefabs, GATHER_M + 1)
		if source then
			bot:act("Gather", { source = source.id })
		else
			mind.quarry = nil
		end
	end
end

local function is_making(held: bag.Bag, recipe: string): boolean
	for _, job in held.jobs do
		if job.recipe == recipe then
			return true
		end
	end
	return false
end

local function craft(bot: api.Player, mind: minds.Mind, held: bag.Bag, item: string)
	known.recipes = known.recipes or bot:catalogue().recipes
	local recipe = known.recipes[item]
	if is_making(held, item) then
		walking.stop(bot, mind)
		return
	elseif recipe.tool and not getting.has(bot, mind, held, recipe.tool, 1) then
		return
	elseif not getting.has_all(bot, mind, held, recipe.needs) then
		return
	end
	local station = recipe.station
		and bot:nearby(math.huge, { prefab = STATIONS[recipe.station], limit = 1 })[1]
	if recipe.station and not station then
		walking.reach(bot, mind, mind.pitch, 5)
	elseif not station or walking.reach(bot, mind, station.position, 4) then
		bot:act("craft.start", { recipe = item })
	end
end

--- Says whether it holds enough of an item or a role, and if not takes a step towards that.
function getting.has(
	bot: api.Player,
	mind: minds.Mind,
	held: bag.Bag,
	wanted: string,
	count: number
): boolean
	local item = FILLERS[wanted] or wanted
	local stack, source = held.largest[item], SOURCES[item]
	if stack and stack.durability == 0 then
		if getting.has(bot, mind, held, "flint", 1) then
			bot:act("items.repair", { stack = stack.id })
		end
	elseif bag.count(held, item) >= count then
		return true
	elseif not source then
		craft(bot, mind, held, item)
	elseif not source.tool or getting.has(bot, mind, held, source.tool, 1) then
		gather(bot, mind, item)
	end
	return false
end

--- Always in one order, or it would turn from one to another.
function getting.has_all(
	bot: api.Player,
	mind: minds.Mind,
	held: bag.Bag,
	needs: { [string]: number }
): boolean
	local names = {}
	for name in needs do
		table.insert(names, name)
	end
	table.sort(names)
	for _, name in names do
		if not getting.has(bot, mind, held, name, needs[name]) then
			return false
		end
	end
	return true
end

return getting
