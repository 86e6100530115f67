--!strict
-- Fights one enemy as a middling player would: late to react, in bursts, and often wide.

local api = require("@throng/bot")
local chance = require("./chance")
local walking = require("./walking")

local vec = api.vec

export type Memory = {
	enemy: api.Id?,
	fire_at: number,
	burst: number,
	strafe: number,
	crouches: boolean,
	strafe_until: number,
	explosive_at: number,
}

local REACTION_S = { 0.35, 0.8 }
local CHEST = vec(0, 0.95, 0)
-- How far a shot may stray: at any range, for each metre of range, and for the target's speed.
local STRAY = { base_m = 0.65, per_m = 0.025, per_m_per_s = 0.07 }
local KEEP_AWAY_M = 12
local LOW_ROUNDS = 12

local combat = {}

function combat.new(bot: api.Player): Memory
	return {
		fire_at = 0,
		burst = 0,
		strafe = 0,
		crouches = false,
		strafe_until = 0,
		explosive_at = bot.time_s + chance.between(5, 40),
	}
end

local function dodge(bot: api.Player, memory: Memory, enemy: api.Seen, way: number?)
	if bot.time_s >= memory.strafe_until then
		memory.strafe, memory.crouches = chance.sign(), math.random() < 0.12
		memory.strafe_until = bot.time_s + chance.between(0.6, 1.5)
	end
	local line = enemy.position - bot.position
	local yaw, forward, right = line:yaw(), 0, 0
	if way and enemy.distance_m > KEEP_AWAY_M then
		forward, right = walking.axes(way, yaw)
	end
	bot:steer({
		yaw = yaw,
		pitch = math.atan2(line.y, line:level():length()),
		forward = 0.8 * forward,
		right = 0.5 * (right + memory.strafe),
		crouch = memory.crouches,
		sprint = false,
		jump = false,
	})
end

local function use_explosive(bot: api.Player, enemy: api.Seen)
	local target = enemy.position + vec(chance.wobble(), 0, chance.wobble()) * 4
	if enemy.distance_m < 24 then
		bot:act("Throw", {}, target + vec(0, enemy.distance_m * 0.2, 0))
	else
		bot:act("Launch", {}, target)
	end
end

local function shoot(bot: api.Player, memory: Memory, enemy: api.Seen)
	local stray_m = STRAY.base_m
		+ STRAY.per_m * enemy.distance_m
		+ STRAY.per_m_per_s * enemy.velocity:length()
	local stray = vec(chance.wobble(), 0.6 * chance.wobble(), chance.wobble()) * stray_m
	if bot:act("Fire", {}, enemy.position + CHEST + stray) then
		memory.burst -= 1
	end
	if memory.burst <= 0 then
		memory.burst, memory.fire_at = math.random(3, 6), bot.time_s + chance.between(0.4, 0.9)
	end
end

function combat.engage(bot: api.Player, memory: Memory, enemy: api.Seen, way: number?)
	if enemy.id ~= memory.enemy then
		memory.enemy, memory.burst = enemy.id, math.random(3, 6)
		memory.fire_at = bot.time_s + chance.between(REACTION_S[1], REACTION_S[2])
	end
	dodge(bot, memory, enemy, way)

	if bot.time_s < memory.fire_at then
		return
	elseif bot.time_s >= memory.explosive_at and enemy.distance_m > KEEP_AWAY_M then
		use_explosive(bot, enemy)
		memory.explosive_at, memory.fire_at = bot.time_s + chance.between(15, 40), bot.time_s + 0.8
	else
		shoot(bot, memory, enemy)
	end
end

--- Uses the lull after a fight to reload.
function combat.disengage(bot: api.Player, memory: Memory)
	if memory.enemy then
		memory.enemy = nil
		local ammo = bot:get(bot.avatar, "Ammo")
		if ammo and ammo.rounds > 0 and ammo.rounds < LOW_ROUNDS then
			bot:act("Reload")
		end
	end
end

return combat
