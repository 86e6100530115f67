--!strict
-- Breaks off a fight when hurt or reloading, crouches behind something, and comes out when fit.

local api = require("@throng/bot")
local walking = require("./walking")

type Vec = api.Vec

export type Memory = {
	spot: Vec?,
	--- Where the enemy looked from.
	threat: Vec,
	crouched_at: number?,
	give_up_at: number,
	think_at: number,
}

local HEALTH = { hurt = 56, fit = 90 }
-- A magazine is changed before a longer run would be over.
local REACH_M = { hurt = 10, reloading = 4 }
local RUN_S, STAY_S, RETRY_S = 2.5, 10, 2
local THINK_EVERY_S = 0.3
-- By then its senses have looked again, so an enemy that they show has come round the cover.
local SETTLE_S = 0.9
local ARRIVED_M = 0.5
-- At a sprint it would overshoot between two thoughts.
local SLOW_M = 2
local EYE = api.vec(0, 1.6, 0)

local hiding = {}

function hiding.new(bot: api.Player): Memory
	return { threat = bot.position, give_up_at = 0, think_at = 0 }
end

--- How far it would run for cover, or nil if it has this much health and a loaded rifle.
local function need_m(bot: api.Player, least_health: number): number?
	local health = bot:get(bot.avatar, "Health")
	if health and health.points < least_health then
		return REACH_M.hurt
	end
	local ammo = bot:get(bot.avatar, "Ammo")
	return if ammo and ammo.rounds == 0 then REACH_M.reloading else nil
end

local function break_off_if_weak(bot: api.Player, memory: Memory, enemy: api.Seen)
	local reach_m = need_m(bot, HEALTH.hurt)
	if reach_m then
		memory.threat = enemy.position + EYE
		memory.spot, memory.crouched_at = bot:cover(memory.threat, reach_m), nil
		memory.give_up_at = bot.time_s + RUN_S
		if not memory.spot then
			memory.think_at = bot.time_s + RETRY_S
		end
	end
end

local function come_out_if_due(bot: api.Player, memory: Memory, enemy: api.Seen?)
	local is_flanked = enemy and memory.crouched_at and bot.time_s > memory.crouched_at + SETTLE_S
	if is_flanked or bot.time_s >= memory.give_up_at or not need_m(bot, HEALTH.fit) then
		memory.spot, memory.think_at = nil, bot.time_s + RETRY_S
	end
end

--- Where it is hiding or running to hide, if it is.
function hiding.spot(bot: api.Player, memory: Memory, enemy: api.Seen?): Vec?
	if (enemy or memory.spot) and bot.time_s >= memory.think_at then
		memory.think_at = bot.time_s + THINK_EVERY_S
		if memory.spot then
			come_out_if_due(bot, memory, enemy)
		elseif enemy then
			break_off_if_weak(bot, memory, enemy)
		end
	end
	return memory.spot
end

--- Runs to its spot. There it crouches, facing the threat, and changes a magazine that is not full.
--- False while it knows no way there.
function hiding.hide(bot: api.Player, memory: Memory, spot: Vec): boolean
	if memory.crouched_at then
		return true
	end
	-- A spot may be on a ledge, whose foot hides it as well.
	local rest_m = (spot - bot.position):level():length()
	local yaw = walking.towards(bot, spot, ARRIVED_M)
	if yaw then
		local sprint = rest_m > SLOW_M
		bot:steer({ forward = 1, right = 0, yaw = yaw, sprint = sprint, crouch = false })
	elseif rest_m < 2 * ARRIVED_M then
		memory.crouched_at, memory.give_up_at = bot.time_s, bot.time_s + STAY_S
		bot:steer({ forward = 0, right = 0, yaw = (memory.threat - spot):yaw(), crouch = true })
		bot:act("Reload")
	else
		return false
	end
	bot:steer({ jump = false })
	return true
end

return hiding
