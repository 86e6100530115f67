--!strict
-- What cannot wait: wolves and thieves, a lost pack, hunger, and a bag that is too full.

local api = require("@throng/bot")
local bag = require("../chores/bag")
local getting = require("./getting")
local minds = require("./mind")
local walking = require("./walking")

local FOODS = { "stew", "carrot", "mushroom", "berries" }
local FOES = { "Wolf", "Thief" }
local PECKISH, HUNGRY = 60, 25
local CRAMMED = 0.85

local upkeep = {}

local function fight(bot: api.Player): boolean
	for _, prefab in FOES do
		local foe = bot:nearby(3, { prefab = prefab, limit = 1 })[1]
		if foe then
			bot:act("Strike", { beast = foe.id })
			return true
		end
	end
	return false
end

local function recover(bot: api.Player, mind: minds.Mind): boolean
	local lost = bot:get(bot.avatar, "LostPack")
	if lost and walking.reach(bot, mind, lost.at, 2) and lost.pack then
		bot:act("Recover", { pack = lost.pack })
	end
	return lost ~= nil
end

local function eat(bot: api.Player, mind: minds.Mind, held: bag.Bag): boolean
	local points = assert(bot:get(bot.avatar, "Food")).points
	for _, food in if points < PECKISH then FOODS else {} do
		if held.largest[food] then
			bot:act("items.use", { stack = held.largest[food].id })
			return false
		end
	end
	return points < HUNGRY and minds.is_due(bot, mind, "forage", 120) and mind.whim.name ~= "forage"
end

local function shed(bot: api.Player, held: bag.Bag)
	local most = held.stacks[math.random(#held.stacks)]
	for _, stack in held.stacks do
		if held.fullness < 1 and stack.item ~= "coin" and stack.count > most.count then
			most = stack
		end
	end
	if not most.durability or held.counts[most.item] > 1 then
		bot:act("items.drop", { stack = most.id, count = most.count })
	end
end

--- True while that takes all of its attention.
function upkeep.step(bot: api.Player, mind: minds.Mind, held: bag.Bag): boolean
	if fight(bot) or recover(bot, mind) then
		return true
	elseif held.fullness > CRAMMED then
		shed(bot, held)
	elseif eat(bot, mind, held) then
		mind.whim = { name = "forage", until_s = bot.time_s + 60 }
	end
	local is_foraging = mind.whim.name == "forage" and bot.time_s < mind.whim.until_s
	return is_foraging and not getting.has(bot, mind, held, "berries", 10)
end

return upkeep
