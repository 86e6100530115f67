--!strict
-- All that a settler remembers, and where it means to live.

local api = require("@throng/bot")
local barter = require("../chores/barter")

export type Mind = {
	--- The middle of its hamlet, and where it will next try to pitch its tent.
	hamlet: api.Vec,
	pitch: api.Vec,
	decide_at: number,
	--- Where it is going, how near is near enough, and where it was a moment ago.
	goal: api.Vec?,
	within_m: number,
	was_at: api.Vec,
	check_at: number,
	swerve_until: number,
	swerve: number,
	--- What it is after, and when it gives that up.
	quarry: { item: string, at: api.Vec, until_s: number }?,
	--- The pastime that it has chosen, once it has a home.
	whim: { name: string, until_s: number },
	--- When something may next be tried, by name.
	next_at: { [string]: number },
	barter: barter.Memory,
}

local VILLAGE = api.vec(128, 0, 128)
local HAMLET_SIZE = 8
-- Hamlets lie on a sunflower's spiral, about 160 m apart, with their plots in a ring.
local SPIRAL_M, GOLDEN_ANGLE = 90, 2.39996
local RING_M = 34
local TRADES_EVERY_S = 45

local minds = {}

function minds.new(bot: api.Player): Mind
	local index, place = (bot.number - 1) // HAMLET_SIZE + 1, bot.number % HAMLET_SIZE
	local bartering = barter.new(TRADES_EVERY_S)
	-- The village is too crowded to stop in.
	bartering.ask_at = bot.time_s + 2 * TRADES_EVERY_S
	local hamlet = VILLAGE
		+ api.vec(0, 0, SPIRAL_M * math.sqrt(index + 1)):turned(index * GOLDEN_ANGLE + 2)
	return {
		hamlet = hamlet,
		pitch = hamlet + api.vec(0, 0, RING_M):turned(place / HAMLET_SIZE * 2 * math.pi),
		decide_at = bot.time_s + math.random(),
		within_m = 0,
		was_at = VILLAGE,
		check_at = 0,
		swerve_until = 0,
		swerve = 0,
		whim = { name = "", until_s = 0 },
		next_at = {},
		barter = bartering,
	}
end

--- True at most once in about so many seconds.
function minds.is_due(bot: api.Player, mind: Mind, name: string, every_s: number): boolean
	if bot.time_s < (mind.next_at[name] or 0) then
		return false
	end
	mind.next_at[name] = bot.time_s + every_s * (0.5 + math.random())
	return true
end

function minds.around(at: api.Vec, least_m: number, most_m: number): api.Vec
	return at
		+ api.vec(0, 0, least_m + (most_m - least_m) * math.random())
			:turned(2 * math.pi * math.random())
end

return minds
