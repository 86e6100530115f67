--!strict
-- The time of day. It follows from the world's clock, so nothing of it is saved.

local world = require("@throng")

local PARTS = { "morning", "noon", "afternoon", "evening" }
local ENDS_S = { 240, 330, 570, 720 }

local day = {}

function day.part(): string
	local into_s = world.time() % ENDS_S[#ENDS_S]
	local index = 1
	while into_s >= ENDS_S[index] do
		index += 1
	end
	return PARTS[index]
end

-- For clients, wherever they are.
local Day = world.component("Day", { part = world.field.enum(PARTS) })
local Sundial = world.prefab("Sundial", { global = true, components = { Day } })
Sundial:on(world.timer("Shadow", { every_s = 1 }), function(self)
	self:get(Day).part = day.part()
end)
Sundial:place({ at = world.centre })

return day
