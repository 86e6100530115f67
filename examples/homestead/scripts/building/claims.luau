--!strict
-- A home claims the land around it. Only its owner builds or digs there.

local world = require("@throng")
local places = require("../places")
local structures = require("./structures")
local survivor = require("../survivor/state")

local vec = world.vec

export type Level = {
	name: string,
	size: world.Vec,
	--- How many structures its plot has room for.
	room: number,
	--- The roles that it is built from, for all but the first.
	needs: { [string]: number },
	prefab: world.Prefab,
}

local PLOT_M = 10
-- `nearby` measures through the air, and a plot lies over hill and dale.
local RELIEF_M = 15

local Home =
	world.prefab("Home", { extends = structures.Structure, components = { structures.Coat } })

local function level(
	name: string,
	size: world.Vec,
	room: number,
	needs: { [string]: number }
): Level
	local look: world.Look = { colour = structures.TINT, label = "Property.name" }
	local prefab = structures.declare(name, size, { extends = Home, look = look })
	return { name = name:lower(), size = size, room = room, needs = needs, prefab = prefab }
end

local LEVELS = {
	level("Tent", vec(3, 2.2, 3), 5, {}),
	level("Shack", vec(4, 3.2, 4), 14, { timber = 6, cover = 2, binding = 2 }),
	level("Cabin", vec(5.5, 4.5, 5), 30, { board = 20, beam = 2, brick = 12, nails = 10 }),
}

local claims = {
	PLOT_M = PLOT_M,
	LEVELS = LEVELS,
	Home = Home,
	TENT = { prefab = LEVELS[1].prefab, size = LEVELS[1].size, ground = "claim", kit = "tent" } :: structures.Plan,
}

--- The entities of a prefab within a distance over the map.
function claims.around(at: world.Vec, radius_m: number, prefab: world.Prefab): { world.Entity }
	local found = {}
	for _, other in world.nearby(at, radius_m + RELIEF_M, { prefab = prefab }) do
		if places.apart_m(at, other.position) < radius_m then
			table.insert(found, other)
		end
	end
	return found
end

--- Whether a circle reaches into a plot that is not this survivor's.
function claims.is_anothers(self: world.Entity, at: world.Vec, radius_m: number): boolean
	for _, home in claims.around(at, PLOT_M + radius_m, Home) do
		if home.owner ~= self then
			return true
		end
	end
	return false
end

function claims.is_own(self: world.Entity, at: world.Vec, radius_m: number): boolean
	return self:has(survivor.Claim)
		and places.apart_m(at, self:get(survivor.Claim).at) + radius_m <= PLOT_M
end

--- What a survivor has built on its plot, beside its home. A cart is only passing.
function claims.furniture(self: world.Entity): number
	local count = 0
	for _, other in claims.around(self:get(survivor.Claim).at, PLOT_M, structures.Structure) do
		if other.owner == self and not other:is(Home) and other.prefab.name ~= "Cart" then
			count += 1
		end
	end
	return count
end

function claims.record(
	self: world.Entity,
	home: world.Entity,
	number: number,
	at: world.Vec,
	yaw: number
)
	local door = at + vec(0, 0, LEVELS[number].size.z / 2 + 1.2):turned(yaw)
	self:add(
		survivor.Claim,
		{ home = home, level = number, at = at, door = world.ground(door.x, door.z) }
	)
end

return claims
