--!strict
-- Where the village is. The zones in zones/village/ have the same origin.

local world = require("@throng")

local VILLAGE_M = 35
local DOORSTEP_M = 8

local green = {}

--- The point on the ground at a distance from the beacon, along a yaw.
function green.ground(yaw: number, out_m: number): world.Vec
	local at = world.centre + world.vec(0, 0, out_m):turned(yaw)
	return world.ground(at.x, at.z)
end

--- Where those who come to the village from afar stand.
function green.doorstep(): world.Vec
	return green.ground(0, -DOORSTEP_M)
end

function green.is_in_village(at: world.Vec): boolean
	return (at - world.centre):level():length() < VILLAGE_M
end

return green
