--!strict
-- A bot that gathers, crafts, trades with its neighbours and gives what is left to the beacon.

local api = require("@throng/bot")
local bag = require("./chores/bag")
local barter = require("./chores/barter")
local errands = require("./chores/errands")
local handiwork = require("./chores/handiwork")

type Mind = { barter: barter.Memory, errands: errands.Memory, bag: bag.Bag?, look_at: number }

local LOOK_EVERY_S = 0.7

-- Nothing here waits for an answer. Each step is chosen from what the server last showed, and each
-- wait has a deadline, so a refusal or a restart costs only a moment.
local function trade(bot: api.Player, memory: { mind: Mind? })
	local mind: Mind = memory.mind
		or { barter = barter.new(2), errands = errands.new(), bag = nil, look_at = 0 }
	memory.mind = mind

	local is_looking = bot.time_s >= mind.look_at or not mind.bag
	if is_looking then
		mind.bag, mind.look_at = bag.read(bot), bot.time_s + LOOK_EVERY_S
	end
	local held = mind.bag
	if not held or barter.step(bot, mind.barter, held) then
		bot:steer({ forward = 0, right = 0 })
		return
	end
	if is_looking then
		handiwork.step(bot, held)
	end
	errands.step(bot, mind.errands, held)
end

return trade :: api.Behaviour
