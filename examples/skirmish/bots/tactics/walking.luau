--!strict
-- Gets to a spot by a path, and sidesteps what paths do not know of, such as a buggy or a barricade.

local api = require("@throng/bot")
local chance = require("./chance")

type Vec = api.Vec

export type Memory = {
	--- Which way it sidesteps: 1 or -1.
	hand: number,
	sidestep_until: number,
	check_at: number,
	checked_from: Vec,
}

-- A spot this near, with nothing in between, needs no search.
local NEAR_M = 12
local KNEE = api.vec(0, 0.5, 0)
-- The path to a spot that is inside a crate ends beside that.
local AT_END_M = 0.6
-- No path leads off a roof that a pad has thrown it on to, so near the end of one it runs on.
local BRINK_M = 3
local CHECK_EVERY_S = 0.8
local HEADWAY_M = 1
local SIDESTEP = math.rad(80)
local TURN_PER_THOUGHT = 0.6

local walking = {}

function walking.new(bot: api.Player): Memory
	return {
		hand = chance.sign(),
		sidestep_until = 0,
		check_at = bot.time_s + CHECK_EVERY_S,
		checked_from = bot.position,
	}
end

--- The yaw to walk along, or nil once it is as near as it can get, or while it waits for a path.
function walking.towards(bot: api.Player, spot: Vec, within_m: number): number?
	local at = bot.position
	local rest = spot - at
	local rest_m = rest:length()
	if rest_m < within_m then
		return nil
	elseif rest_m < NEAR_M and math.abs(rest.y) < 1 and not bot:blocked(at + KNEE, spot + KNEE) then
		return rest:yaw()
	end
	local corner, state = bot:way(spot)
	local leg = ((corner or at) - at):level()
	if state == "none" and leg:length() < BRINK_M and rest_m > BRINK_M then
		return rest:yaw()
	end
	return if leg:length() > AT_END_M then leg:yaw() else nil
end

local function sidestep_if_stuck(bot: api.Player, memory: Memory, now: number)
	-- A check that is overdue follows a halt or a fight, and so says nothing.
	local is_timely = now < memory.check_at + 0.2
	if is_timely and (bot.position - memory.checked_from):length() < HEADWAY_M then
		memory.hand = if now < memory.sidestep_until + 2 then -memory.hand else memory.hand
		memory.sidestep_until = now + chance.between(0.3, 0.6)
	end
	memory.check_at, memory.checked_from = now + CHECK_EVERY_S, bot.position
end

--- The controls that move along `heading` while facing `yaw`.
function walking.axes(heading: number, yaw: number): (number, number)
	return math.cos(heading - yaw), -math.sin(heading - yaw)
end

--- Runs along `way`, turning to face it. With no way to go, it stands and looks around.
function walking.march(bot: api.Player, memory: Memory, way: number?, yaw: number)
	if not way then
		memory.check_at = 0
		local turned = yaw + 0.2 * memory.hand
		bot:steer({ forward = 0, right = 0, yaw = turned, jump = false, crouch = false })
		return
	end

	local now = bot.time_s
	if now >= memory.check_at then
		sidestep_if_stuck(bot, memory, now)
	end
	local is_sidestepping = now < memory.sidestep_until
	local heading = if is_sidestepping then way + SIDESTEP * memory.hand else way
	local turn = (way - yaw + math.pi) % (2 * math.pi) - math.pi
	yaw += math.clamp(turn, -TURN_PER_THOUGHT, TURN_PER_THOUGHT)
	local forward, right = walking.axes(heading, yaw)
	bot:steer({
		forward = forward,
		right = right,
		yaw = yaw,
		pitch = 0,
		sprint = true,
		crouch = false,
		jump = is_sidestepping,
	})
end

return walking
