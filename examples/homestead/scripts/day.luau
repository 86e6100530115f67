--!strict
-- The time of day. It follows from the world's clock, so nothing of it is saved.

local world = require("@throng")

local HOUR_S, FIRST_HOUR = 40, 7
-- Each with the hour at which it ends.
local PARTS = { "night", "morning", "noon", "afternoon", "evening", "night" }
local ENDS = { 5, 12, 14, 18, 22, 24 }

local day = {}

function day.hour(): number
	return (FIRST_HOUR + world.time_s() / HOUR_S) % 24
end

function day.part(): string
	local hour, index = day.hour(), 1
	while hour >= ENDS[index] do
		index += 1
	end
	return PARTS[index]
end

-- For clients, wherever they are. They run the hour on between two readings.
local Day = world.component("Day", {
	part = world.field.enum(table.move(PARTS, 1, #PARTS - 1, 1, {})),
	hour = world.field.number(0, 24, 0.01),
})
local Sundial = world.prefab("Sundial", { global = true, components = { Day } })

local function cast_shadow(self: world.Entity)
	self:add(Day, { part = day.part(), hour = day.hour() })
end

Sundial:on(world.Spawned, cast_shadow)
Sundial:on(world.timer("Shadow", { every_s = 4 }), cast_shadow)
Sundial:place({ at = world.centre })

return day
