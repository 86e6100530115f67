--!strict
-- Judges whether a structure fits on a piece of ground.

local world = require("@throng")
local sources = require("../gathering/sources")

local vec = world.vec

local MAX_RISE_M = 0.6
local KNEE = vec(0, 0.5, 0)

local site = {}

--- What stops a footprint from going at `at`, if anything does.
function site.problem(
	from: world.Vec,
	footprint: world.Collider,
	at: world.Vec,
	yaw: number
): string?
	local half = footprint.size:level() / 2
	-- `overlapping` misses low plants, which have no collider, and what is still an object.
	local plant = world.nearest(at, half:length(), { prefab = sources.Source })
	if
		plant
		or #world.objects(at, half:length()) > 0
		or #world.overlapping(footprint, at, yaw) > 0
	then
		return "Something is in the way"
	end

	local corners = { half, vec(half.x, 0, -half.z), -half, vec(-half.x, 0, half.z) }
	for index, offset in corners do
		local corner = at + offset:turned(yaw)
		local next_corner = at + corners[index % #corners + 1]:turned(yaw)
		local ground_m = world.ground(corner.x, corner.z).y
		if world.water_m and ground_m < world.water_m then
			return "The ground is too wet"
		elseif math.abs(ground_m - at.y) > MAX_RISE_M then
			return "The ground is too steep. Level it with a spade"
		elseif world.ray(from, corner + KNEE) or world.ray(corner + KNEE, next_corner + KNEE) then
			return "Something is in the way"
		end
	end
	return nil
end

return site
