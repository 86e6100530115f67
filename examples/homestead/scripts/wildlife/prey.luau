--!strict
-- What a wolf dares to hunt: deer, and survivors whom nothing protects.

local world = require("@throng")
local deer = require("./deer")
local health = require("../combat/health")
local places = require("../places")
local safety = require("./safety")

local TERRITORY_M = 90
local LOST_M = 35

local prey = {}

function prey.is_in_territory(wolf: world.Entity, at: world.Vec): boolean
	return places.apart_m(at, wolf.home or wolf.position) < TERRITORY_M and safety.is_wild(at)
end

--- Even an angry wolf gives up on what is not.
function prey.is_in_range(wolf: world.Entity, other: world.Entity): boolean
	return health.is_up(other)
		and places.apart_m(wolf.position, other.position) < LOST_M
		and prey.is_in_territory(wolf, other.position)
end

local function is_fair_game(wolf: world.Entity, other: world.Entity): boolean
	return prey.is_in_range(wolf, other) and (other:is(deer.Deer) or not safety.is_protected(other))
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
