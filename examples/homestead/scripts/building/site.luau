--!strict
-- Judges whether a structure fits on a piece of ground, and clears that.

local world = require("@throng")
local claims = require("./claims")
local kinds = require("../gathering/kinds")
local sources = require("../gathering/sources")
local survivor = require("../survivor/state")

local vec = world.vec

export type Footprint = { at: world.Vec, size: world.Vec, yaw: number }

-- Foundations go a metre down.
local MAX_RISE_M = 0.8
local WATER_M = world.water_m or -math.huge
local KNEE = vec(0, 0.9, 0)
-- A trunk or a boulder reaches this far from its middle.
local GIRTH_M = 0.8
local IN_THE_WAY = "Something is in the way"

local site = {}

local function covers(footprint: Footprint, point: world.Vec, margin_m: number): boolean
	local within = (point - footprint.at):turned(-footprint.yaw)
	return math.abs(within.x) < footprint.size.x / 2 + margin_m
		and math.abs(within.z) < footprint.size.z / 2 + margin_m
end

local function radius_m(footprint: Footprint): number
	return footprint.size:level():length() / 2 + GIRTH_M
end

local function sources_on(footprint: Footprint): { world.Entity }
	local found = {}
	for _, source in
		world.nearby(footprint.at, radius_m(footprint) + 1, { prefab = sources.Source })
	do
		if covers(footprint, source.position, GIRTH_M) then
			table.insert(found, source)
		end
	end
	return found
end

--- Plants and stumps give way. Trees, rocks and ruins do not.
local function obstacle(self: world.Entity, footprint: Footprint, spared: world.Entity?): string?
	for _, object in world.objects(footprint.at, radius_m(footprint)) do
		if not kinds.is_low(object.kind) and covers(footprint, object.at, GIRTH_M) then
			return IN_THE_WAY
		end
	end
	for _, source in sources_on(footprint) do
		local kind = kinds.by_prefab[source.prefab.name]
		if kind.loot or (kind.collider and not source:get(sources.Stock).spent) then
			return if kind.loot then IN_THE_WAY else "Fell or break what stands here first"
		end
	end
	-- Tall, so that on a slope it meets what is lower or higher.
	local column: world.Collider = { shape = "box", size = footprint.size + vec(0, 4, 0) }
	-- A visitor cannot hold up an owner by standing there.
	local is_at_home = claims.is_own(self, footprint.at, 0)
	for _, other in world.overlapping(column, footprint.at - vec(0, 2, 0), footprint.yaw) do
		local gives_way = other:is(sources.Source) or (is_at_home and other:is(survivor.Survivor))
		if other ~= spared and not gives_way then
			return if other.name then "Someone is in the way" else IN_THE_WAY
		end
	end
	return nil
end

local function meets_wall(from: world.Vec, to: world.Vec): boolean
	local hit = world.ray(from, to)
	return hit ~= nil and hit.entity == nil
end

--- What stops a survivor from building on a footprint. `spared` is what it replaces.
function site.problem(self: world.Entity, footprint: Footprint, spared: world.Entity?): string?
	local half, corners = footprint.size:level() / 2, {}
	for index, offset in { half, vec(half.x, 0, -half.z), -half, vec(-half.x, 0, half.z) } do
		local corner = footprint.at + offset:turned(footprint.yaw)
		corners[index] = world.ground(corner.x, corner.z)
		if corners[index].y < WATER_M then
			return "The ground is too wet"
		elseif math.abs(corners[index].y - footprint.at.y) > MAX_RISE_M then
			return "The ground is too steep. Level it with a spade"
		end
	end
	if not spared and covers(footprint, self.position, 0.4) then
		return "You are in the way"
	end
	local problem = obstacle(self, footprint, spared)
	for index, corner in corners do
		local next_corner = corners[index % #corners + 1]
		if not problem and meets_wall(corner + KNEE, next_corner + KNEE) then
			problem = IN_THE_WAY
		end
	end
	return problem or if meets_wall(self.eye, footprint.at + KNEE) then IN_THE_WAY else nil
end

function site.clear(footprint: Footprint)
	for _, object in world.objects(footprint.at, radius_m(footprint)) do
		if covers(footprint, object.at, GIRTH_M) then
			world.remove_objects(object.at, 0.1, object.kind)
		end
	end
	for _, source in sources_on(footprint) do
		source:send(sources.Uproot)
	end
end

return site
