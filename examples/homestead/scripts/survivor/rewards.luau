--!strict
-- The reputation that quests earn. Their items are in their own files, in quests/.

local world = require("@throng")
local reputation = require("../standing/reputation")
local survivor = require("./state")

-- By quest and step. Each comes but once, so the daily limit does not hold it back.
local POINTS: { [string]: number } = {
	["settling.report"] = 10,
	["supper.serve"] = 5,
	["wolves.report"] = 10,
	["barrow.give"] = 25,
}

survivor.Survivor:on(world.Progressed, function(self, progress)
	local points = POINTS[`{progress.quest}.{progress.step}`]
	if points then
		reputation.change(self, points)
	end
	-- One who built before the first quest asked for it cannot do so again.
	if progress.quest == "settling" and self:has(survivor.Claim) then
		self:progress("claimed")
		if self:get(survivor.Claim).level > 1 then
			self:progress("upgraded")
		end
	end
end)
