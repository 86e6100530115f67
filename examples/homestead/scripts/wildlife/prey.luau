--!strict
-- What a wolf dares to hunt: deer, and survivors who have neither company nor a fire.

local world = require("@throng")
local deer = require("./deer")
local health = require("../combat/health")
local places = require("../places")
local structures = require("../building/structures")
local survivor = require("../survivor/state")

local SAFE_FROM_BEACON_M = 70
local TERRITORY_M = 90
local LOST_M = 35
local COMPANY_M, FIRELIGHT_M = 8, 8

local prey = {}

function prey.is_in_territory(wolf: world.Entity, at: world.Vec): boolean
	return places.apart_m(at, wolf.home or wolf.position) < TERRITORY_M
		and places.apart_m(at, world.centre) > SAFE_FROM_BEACON_M
end

--- Even an angry wolf gives up on what is not.
function prey.is_in_range(wolf: world.Entity, other: world.Entity): boolean
	return health.is_up(other)
		and places.apart_m(wolf.position, other.position) < LOST_M
		and prey.is_in_territory(wolf, other.position)
end

local function is_protected(person: world.Entity): boolean
	for _, other in world.nearby(person.position, COMPANY_M, { prefab = survivor.Survivor }) do
		if other ~= person and health.is_up(other) then
			return true
		end
	end
	local fires = { prefab = structures.by_item.campfire.prefab }
	return world.nearest(person.position, FIRELIGHT_M, fires) ~= nil
end

local function is_fair_game(wolf: world.Entity, other: world.Entity): boolean
	return prey.is_in_range(wolf, other) and (other:is(deer.Deer) or not is_protected(other))
end

--- It keeps to what it is after, or a herd would have it turn from one deer to the next.
function prey.choose(wolf: world.Entity, current: world.Entity?): world.Entity?
	if current and is_fair_game(wolf, current) then
		return current
	end
	for _, other in wolf:sees_all() do
		if is_fair_game(wolf, other) then
			return other
		end
	end
	return nil
end

return prey
