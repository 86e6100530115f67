--!strict
-- The landmarks that rules depend on. The zones and the quests' markers have the same x and z.

local world = require("@throng")

local places = {
	MEADOW = world.ground(130, -10),
	DEN = world.ground(320, 160),
	--- Just inside the entrance of the dungeon in zones/barrow/halls.toml.
	HALLS = world.ground(370, 244),
	HALLS_ZONE = "barrow/halls",
}

--- Over the map, whatever their heights.
function places.apart_m(here: world.Vec, there: world.Vec): number
	return (here - there):level():length()
end

return places
