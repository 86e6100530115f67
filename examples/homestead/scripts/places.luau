--!strict
-- The landmarks that rules depend on. The zones and the quests' markers have the same x and z.

local world = require("@throng")

local places = {
	MEADOW = world.ground(130, -10),
	DEN = world.ground(320, 160),
	--- A few steps into the dungeon of zones/barrow/halls.toml, so that the camera has room, and
	--- to one side, so that the rope is not in its way.
	HALLS = world.ground(370.9, 249.5),
	HALLS_ZONE = "barrow/halls",
}

-- Everyone needs to get at these, so nobody may claim them or wall them in.
local COMMON_LAND = {
	{ name = "the village", at = world.centre, radius_m = 40 },
	{ name = "Millbrook", at = world.ground(268, 28), radius_m = 40 },
	{ name = "the barrow", at = world.ground(250, 250), radius_m = 20 },
	{ name = "the den", at = places.DEN, radius_m = 20 },
	{ name = "the meadow", at = places.MEADOW, radius_m = 20 },
}
-- Where the middle and the far ring begin.
local RINGS_M = { 300, 900 }

--- Over the map, whatever their heights.
function places.apart_m(here: world.Vec, there: world.Vec): number
	return (here - there):level():length()
end

--- The name of the common land that a circle reaches into.
function places.common_land(at: world.Vec, radius_m: number): string?
	for _, land in COMMON_LAND do
		if places.apart_m(at, land.at) < land.radius_m + radius_m then
			return land.name
		end
	end
	return nil
end

--- How far out a place is. Each ring has its own loot tables.
function places.ring(at: world.Vec): string
	local out_m = places.apart_m(at, world.centre)
	return if out_m < RINGS_M[1] then "near" elseif out_m < RINGS_M[2] then "middle" else "far"
end

return places
