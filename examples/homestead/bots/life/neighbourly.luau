--!strict
-- Talks, and thanks those that it meets.

local api = require("@throng/bot")
local minds = require("./mind")

local LINES = {
	"Hello",
	"Anyone seen flax round here?",
	"The well could use more hands.",
	"I heard wolves last night.",
	"Good land, this.",
	"I can spare some sticks.",
}
local TALKS_EVERY_S, THANKS_EVERY_S = 60, 90

local neighbourly = {}

function neighbourly.step(bot: api.Player, mind: minds.Mind)
	if not minds.is_due(bot, mind, "look", 3) then
		return
	end
	local near = bot:nearby(30, { prefab = "Survivor", limit = 1 })[1]
	local has_left_the_village = (bot.position - mind.hamlet):level():length() < 100
	if not (near and has_left_the_village) then
		return
	elseif minds.is_due(bot, mind, "talk", TALKS_EVERY_S) then
		bot:act("chat.say", { channel = "nearby", text = LINES[math.random(#LINES)], player = "" })
	elseif near.distance_m < 4 and minds.is_due(bot, mind, "thank", THANKS_EVERY_S) then
		bot:act("Thank", { who = near.id })
	end
end

return neighbourly
