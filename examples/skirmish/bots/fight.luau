--!strict
-- A bot that makes for the points, fights whoever it meets on the way, and takes cover when weak.

local api = require("@throng/bot")
local combat = require("./tactics/combat")
local goals = require("./tactics/goals")
local hiding = require("./tactics/hiding")
local senses = require("./tactics/senses")
local walking = require("./tactics/walking")

type Mind = {
	senses: senses.Memory,
	goals: goals.Memory,
	walking: walking.Memory,
	combat: combat.Memory,
	hiding: hiding.Memory,
}

local ARRIVED_M = 1.5

local function fight(bot: api.Player, memory: { mind: Mind? })
	local me = bot:see(bot.avatar)
	if not (me and me.tangible and bot.team) then
		memory.mind = nil
		bot:steer({ forward = 0, right = 0, jump = false, crouch = false })
		return
	end

	local mind = memory.mind
		or {
			senses = senses.new(),
			goals = goals.new(),
			walking = walking.new(bot),
			combat = combat.new(bot),
			hiding = hiding.new(bot),
		}
	memory.mind = mind

	local enemy = senses.enemy(bot, mind.senses, me.yaw)
	local cover = hiding.spot(bot, mind.hiding, enemy)
	if cover and hiding.hide(bot, mind.hiding, cover) then
		combat.disengage(bot, mind.combat)
		return
	end

	-- A bot has one path at a time, so it asks for no other while it waits for the one to cover.
	local way = if cover then nil else walking.towards(bot, goals.spot(bot, mind.goals), ARRIVED_M)
	if enemy then
		combat.engage(bot, mind.combat, enemy, way)
	else
		combat.disengage(bot, mind.combat)
		walking.march(bot, mind.walking, way, me.yaw)
	end
end

return fight :: api.Behaviour
