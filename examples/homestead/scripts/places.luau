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

--- Over the map, whatever their heights.
function places.apart_m(here: world.Vec, there: world.Vec): number
	return (here - there):level():length()
end

return places
