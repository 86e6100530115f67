--!strict
-- Gets a settler about. Open land needs no path: it goes straight, and swerves when it is held up.

local api = require("@throng/bot")
local minds = require("./mind")

local CHECK_S, STUCK_M = 0.8, 1
local SWERVE_S = 1

local walking = {}

function walking.stop(bot: api.Player, mind: minds.Mind)
	mind.goal = nil
	bot:steer({ forward = 0, jump = false })
end

--- Heads for a place, and says whether it is there.
function walking.reach(bot: api.Player, mind: minds.Mind, at: api.Vec, within_m: number): boolean
	if (at - bot.position):level():length() <= within_m then
		walking.stop(bot, mind)
		return true
	elseif not mind.goal then
		mind.was_at, mind.check_at = bot.position, bot.time_s + CHECK_S
	end
	mind.goal, mind.within_m = at, within_m
	return false
end

function walking.step(bot: api.Player, mind: minds.Mind)
	local goal = mind.goal
	if not goal then
		return
	end
	local at, now = bot.position, bot.time_s
	local way = (goal - at):level()
	if way:length() <= mind.within_m then
		walking.stop(bot, mind)
		return
	elseif now >= mind.check_at then
		if (at - mind.was_at):length() < STUCK_M then
			mind.swerve = (if math.random() < 0.5 then -1 else 1) * (1.2 + math.random())
			mind.swerve_until = now + SWERVE_S * (0.5 + 2 * math.random())
		end
		mind.was_at, mind.check_at = at, now + CHECK_S
	end
	local is_swerving = now < mind.swerve_until
	local yaw = way:yaw() + if is_swerving then mind.swerve else 0
	bot:steer({ forward = 1, yaw = yaw, sprint = way:length() > 3, jump = is_swerving })
end

return walking
