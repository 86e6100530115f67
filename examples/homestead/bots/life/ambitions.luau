--!strict
-- What a settler works towards: a tent, a shack, a furnished plot, and then whatever takes its fancy.

local api = require("@throng/bot")
local bag = require("../chores/bag")
local getting = require("./getting")
local minds = require("./mind")
local pastimes = require("./pastimes")
local walking = require("./walking")

type Mind = minds.Mind

local SHACK = { timber = 6, cover = 2, binding = 2 }
local FURNITURE = {
	{ plan = "workbench", prefab = "Workbench", needs = "workbench" },
	{ plan = "campfire", prefab = "Campfire", needs = "campfire" },
	{ plan = "bed", prefab = "Bed", needs = "hoe" },
	{ plan = "strongbox", prefab = "Strongbox", needs = "strongbox" },
}
local PLOT_M = 10
-- One whose tent cannot be improved where it stands has other things to do for a while.
local UPGRADES_EVERY_S = 240

local ambitions = {}

local function claim_plot(bot: api.Player, mind: Mind, held: bag.Bag)
	local has_arrived = mind.next_at.arrived ~= nil or walking.reach(bot, mind, mind.pitch, 20)
	if not has_arrived then
		return
	end
	mind.next_at.arrived = 0
	if getting.has(bot, mind, held, "tent", 1) and walking.reach(bot, mind, mind.pitch, 4) then
		bot:act(
			"Build",
			{ plan = "tent", at = minds.around(bot.position, 4, 8), yaw = 6 * math.random() }
		)
		-- If that is refused too, this is water, a cliff or another's land.
		if minds.is_due(bot, mind, "pitch", 3) then
			mind.pitch = minds.around(mind.pitch, 10, 30)
		end
	end
end

--- True while it is at that.
local function improve(bot: api.Player, mind: Mind, held: bag.Bag, claim: any): boolean
	if claim.level > 1 or bot.time_s < (mind.next_at.upgrade or 0) then
		return false
	elseif getting.has_all(bot, mind, held, SHACK) and walking.reach(bot, mind, claim.at, 4.5) then
		bot:act("Upgrade", { home = claim.home })
		minds.is_due(bot, mind, "upgrade", UPGRADES_EVERY_S)
	end
	return true
end

local function stands(bot: api.Player, prefab: string, at: api.Vec): boolean
	for _, seen in bot:nearby(math.huge, { prefab = prefab }) do
		if (seen.position - at):level():length() < PLOT_M then
			return true
		end
	end
	return false
end

local function furnish(bot: api.Player, mind: Mind, held: bag.Bag, claim: any): boolean
	local is_at_home = (claim.at - bot.position):level():length() < 3 * PLOT_M
	for _, piece in FURNITURE do
		-- Zero once it has been seen to stand, and otherwise when to give up on finding it a place.
		local until_s = mind.next_at[piece.plan]
		if until_s and until_s < bot.time_s then
			continue
		elseif is_at_home and stands(bot, piece.prefab, claim.at) then
			mind.next_at[piece.plan] = 0
			continue
		elseif
			getting.has(bot, mind, held, piece.needs, 1)
			and walking.reach(bot, mind, claim.door, 2.5)
		then
			local at = minds.around(claim.at, 4.5, 8)
			mind.next_at[piece.plan] = until_s or bot.time_s + 30
			if (at - bot.position):length() < PLOT_M then
				bot:act("Build", { plan = piece.plan, at = at, yaw = (claim.at - at):yaw() })
			end
		end
		return true
	end
	return false
end

function ambitions.step(bot: api.Player, mind: Mind, held: bag.Bag)
	local claim = bot:get(bot.avatar, "Claim")
	if not claim then
		claim_plot(bot, mind, held)
		return
	end
	mind.pitch = claim.at
	if not (improve(bot, mind, held, claim) or furnish(bot, mind, held, claim)) then
		pastimes.step(bot, mind, held)
	end
end

return ambitions
