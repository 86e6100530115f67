--!strict
-- A bot that plays the game: it walks out to a hamlet, builds a home there, farms, helps with the
-- hamlet's projects, trades and talks.

local api = require("@throng/bot")
local ambitions = require("./life/ambitions")
local bag = require("./chores/bag")
local barter = require("./chores/barter")
local minds = require("./life/mind")
local neighbourly = require("./life/neighbourly")
local upkeep = require("./life/upkeep")
local walking = require("./life/walking")

local DECIDE_S = 0.55

-- Nothing here waits for an answer. Each step is chosen from what the server last showed.
local function settle(bot: api.Player, memory: { mind: minds.Mind? })
	local mind = memory.mind or minds.new(bot)
	memory.mind = mind
	walking.step(bot, mind)
	if bot.time_s < mind.decide_at or not bot:get(bot.avatar, "Food") then
		return
	end
	mind.decide_at = bot.time_s + DECIDE_S

	local held = bag.read(bot)
	if not held then
		return
	elseif barter.step(bot, mind.barter, held) then
		walking.stop(bot, mind)
		return
	end
	neighbourly.step(bot, mind)
	if not upkeep.step(bot, mind, held) then
		ambitions.step(bot, mind, held)
	end
end

return settle :: api.Behaviour
