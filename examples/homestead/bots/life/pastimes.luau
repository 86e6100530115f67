--!strict
-- What a settled bot does with its days. Each pastime says when it is over.

local api = require("@throng/bot")
local bag = require("../chores/bag")
local getting = require("./getting")
local minds = require("./mind")
local walking = require("./walking")

type Mind = minds.Mind
type Pastime = (bot: api.Player, mind: Mind, held: bag.Bag) -> boolean

local LONGEST_S = 120
local FOUNDER = 20
local PROJECTS = { "Well", "Lookout" }
local COLOURS = { "white", "red", "ochre", "green", "blue", "violet", "slate" }
local ARMFUL = 10
local VILLAGE = api.vec(128, 0, 128)

local function nearest(bot: api.Player, prefab: string): api.Seen?
	return bot:nearby(math.huge, { prefab = prefab, limit = 1 })[1]
end

local function farm(bot: api.Player, mind: Mind, held: bag.Bag): boolean
	local bed = walking.reach(bot, mind, mind.pitch, 12) and nearest(bot, "Bed")
	local crop = bed and bot:get(bed.id, "Crop")
	if not (bed and crop) then
		return mind.goal == nil
	elseif
		crop.stage == "bare"
		and bag.count(held, "carrot_seed") + bag.count(held, "wheat_seed") == 0
	then
		mind.whim.name = "scavenge"
	elseif crop.stage ~= "sprouts" and walking.reach(bot, mind, bed.position, 2) then
		bot:act("Tend", { bed = bed.id })
	end
	return crop.stage == "sprouts"
end

local function help(bot: api.Player, mind: Mind, held: bag.Bag, site: api.Seen): boolean
	for item, count in assert(bot:get(site.id, "Project")).needs do
		if not getting.has(bot, mind, held, item, math.min(count, ARMFUL)) then
			return false
		end
		break
	end
	if walking.reach(bot, mind, site.position, 4.5) then
		bot:act("Supply", { site = site.id })
		bot:act("Work", { site = site.id })
	end
	return mind.goal == nil
end

local function build_together(bot: api.Player, mind: Mind, held: bag.Bag): boolean
	for _, name in PROJECTS do
		local site = nearest(bot, `{name}Site`)
		if site then
			return help(bot, mind, held, site)
		elseif
			assert(bot:get(bot.avatar, "Reputation")).points >= FOUNDER and not nearest(bot, name)
		then
			local is_there = walking.reach(bot, mind, mind.hamlet, 10)
			if is_there then
				bot:act(
					"Build",
					{ plan = name:lower(), at = minds.around(bot.position, 5, 9), yaw = 0 }
				)
			end
			return is_there and math.random() < 0.1
		end
	end
	return true
end

--- Where neighbours meet, to trade and to thank each other.
local function loiter(bot: api.Player, mind: Mind): boolean
	return walking.reach(bot, mind, mind.hamlet, 3) and math.random() < 0.03
end

--- Few live near enough to the beacon to go back.
local function give(bot: api.Player, mind: Mind, held: bag.Bag): boolean
	if (mind.hamlet - VILLAGE):length() > 300 then
		return true
	elseif
		not (getting.has(bot, mind, held, "log", ARMFUL) and walking.reach(bot, mind, VILLAGE, 4.5))
	then
		return false
	end
	local beacon = nearest(bot, "Tower")
	return beacon ~= nil and bot:act("Give", { beacon = beacon.id })
end

local function paint(bot: api.Player, mind: Mind, held: bag.Bag): boolean
	local home = assert(bot:get(bot.avatar, "Claim")).home
	return getting.has(bot, mind, held, "paint", 1)
		and walking.reach(bot, mind, mind.pitch, 6)
		and bot:act("Paint", { structure = home, colour = COLOURS[math.random(#COLOURS)] })
end

local function stock_up(item: string, count: number): Pastime
	return function(bot: api.Player, mind: Mind, held: bag.Bag): boolean
		return getting.has(bot, mind, held, item, count)
	end
end

local PASTIMES: { [string]: Pastime } = {
	farm = farm,
	build_together = build_together,
	loiter = loiter,
	give = give,
	paint = paint,
	scavenge = stock_up("carrot_seed", 1),
	cook = stock_up("stew", 2),
	saw = stock_up("plank", 8),
	quarry = stock_up("stone", 6),
}
local WHIMS = {
	"farm",
	"farm",
	"build_together",
	"build_together",
	"loiter",
	"loiter",
	"give",
	"paint",
	"cook",
	"saw",
	"quarry",
}

local pastimes = {}

function pastimes.step(bot: api.Player, mind: Mind, held: bag.Bag)
	local pastime = PASTIMES[mind.whim.name]
	if not pastime or bot.time_s > mind.whim.until_s or pastime(bot, mind, held) then
		mind.whim = { name = WHIMS[math.random(#WHIMS)], until_s = bot.time_s + LONGEST_S }
	end
end

return pastimes
