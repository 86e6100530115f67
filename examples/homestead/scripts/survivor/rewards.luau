--!strict
-- The renown that quests earn. Their items are in their own files, in quests/.

local world = require("@throng")
local renown = require("./renown")
local survivor = require("./state")

-- By quest and step. Selling the ember pays in coin alone.
local RENOWN: { [string]: number } =
	{ ["supper.serve"] = 20, ["wolves.report"] = 60, ["barrow.give"] = 150 }

survivor.Survivor:on(world.Progressed, function(self, progress)
	local points = RENOWN[`{progress.quest}.{progress.step}`]
	if points then
		renown.earn(self, points)
	end
end)
