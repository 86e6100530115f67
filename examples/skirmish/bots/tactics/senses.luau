--!strict
-- Finds an enemy to fight: one in front or close by, with nothing in the way.

local api = require("@throng/bot")
local chance = require("./chance")

export type Memory = { enemy: api.Id?, look_at: number }

local SIGHT_M = 50
local HEARING_M = 14
local FIELD_COSINE = math.cos(math.rad(70))
local HEAD = api.vec(0, 1.4, 0)

local senses = {}

function senses.new(): Memory
	return { look_at = 0 }
end

local function look(bot: api.Player, yaw: number, current: api.Id?): api.Id?
	local filter = { prefab = "Soldier", not_team = bot.team, tangible = true, limit = 4 }
	for _, enemy in bot:nearby(SIGHT_M, filter) do
		local is_noticed = enemy.id == current
			or enemy.distance_m < HEARING_M
			or math.cos((enemy.position - bot.position):yaw() - yaw) > FIELD_COSINE
		if is_noticed and not bot:blocked(bot.eye, enemy.position + HEAD) then
			return enemy.id
		end
	end
	return nil
end

--- Looking is the costly part of a bot, so it is done only about twice a second.
function senses.enemy(bot: api.Player, memory: Memory, yaw: number): api.Seen?
	if bot.time_s >= memory.look_at then
		memory.enemy = look(bot, yaw, memory.enemy)
		memory.look_at = bot.time_s + chance.between(0.3, 0.6)
	end
	local enemy = memory.enemy and bot:see(memory.enemy)
	return if enemy and enemy.tangible then enemy else nil
end

return senses
