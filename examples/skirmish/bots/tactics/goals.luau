--!strict
-- Chooses a point to take, and a spot to stand on within it.

local api = require("@throng/bot")
local chance = require("./chance")

type Vec = api.Vec

export type Memory = { point: api.Id?, spot: Vec?, choose_at: number, move_at: number }

local ANYWHERE_M = 100_000
local SAFE_POINT_PENALTY_M = 150
-- Enough that a team splits up, and does not run to the nearest point as one.
local WHIM_M = 70
local AT_POINT_M = 10

local goals = {}

function goals.new(): Memory
	return { choose_at = 0, move_at = 0 }
end

local function is_safe(bot: api.Player, point: api.Id): boolean
	local control = bot:get(point, "Control")
	return control ~= nil and control.owner == bot.team and not control.threatened
end

local function best_point(bot: api.Player): api.Id?
	local best, least_m = nil, math.huge
	for _, point in bot:nearby(ANYWHERE_M, { prefab = "Point", limit = 7 }) do
		local cost_m = point.distance_m + chance.between(0, WHIM_M)
		cost_m += if is_safe(bot, point.id) then SAFE_POINT_PENALTY_M else 0
		if cost_m < least_m then
			best, least_m = point.id, cost_m
		end
	end
	return best
end

function goals.spot(bot: api.Player, memory: Memory): Vec
	if bot.time_s >= memory.move_at then
		memory.move_at = bot.time_s + chance.between(2, 4)
		local before = memory.point
		if not memory.point or bot.time_s >= memory.choose_at or is_safe(bot, memory.point) then
			memory.point, memory.choose_at = best_point(bot), bot.time_s + 30
		end
		local point = memory.point and bot:see(memory.point)
		-- Each new spot costs a search, so it keeps one until it has come to the point.
		if point and (point.id ~= before or point.distance_m < AT_POINT_M) then
			local offset = api.vec(0, 0, chance.between(2, 7))
			memory.spot = point.position + offset:turned(chance.between(0, 2 * math.pi))
		end
	end
	return memory.spot or bot.position
end

return goals
