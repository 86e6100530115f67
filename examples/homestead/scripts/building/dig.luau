--!strict
-- A spade levels the ground in front of a survivor to the height of its feet, for everyone.

local world = require("@throng")
local cart = require("./cart")
local claims = require("./claims")
local kinds = require("../commons/kinds")
local places = require("../places")
local sources = require("../gathering/sources")
local survivor = require("../survivor/state")

local AHEAD_M, RADIUS_M, FALLOFF_M = 3, 4, 2
-- A tile's samples are 2 m apart, so the ground moves a little beyond the falloff.
local DISTURBED_M = RADIUS_M + FALLOFF_M + 2
-- From the middle of a common building to its corner.
local WIDEST_M = 5

local dig = {}

--- Digs, or changes nothing and says why not.
function dig.attempt(self: world.Entity): string?
	local feet = world.ground(self.position.x, self.position.z)
	local at = feet + world.vec(0, 0, AHEAD_M):turned(self.yaw)
	local land = places.common_land(at, 0)
	if self:count("digger") == 0 then
		return "You need a sound spade"
	elseif self.lobby then
		return "The floor is stone"
	elseif land then
		return `This is too near {land}`
	elseif claims.is_anothers(self, at, DISTURBED_M) then
		return "This is too near another's plot"
	end
	for _, other in world.nearby(at, DISTURBED_M + WIDEST_M) do
		local is_near = places.apart_m(at, other.position) < DISTURBED_M
		local follows_ground = other:is(sources.Source)
			or other:is(survivor.Survivor)
			or other:is(cart.Cart)
		if other:is(kinds.Commons) or (is_near and not follows_ground) then
			return "That would undermine something"
		end
	end
	for _, other in world.nearby(at, DISTURBED_M, { prefab = survivor.Survivor }) do
		if other ~= self then
			return "Someone is in the way"
		end
	end

	self:transact({ wear = { digger = 1 } })
	world.reshape(at, { radius_m = RADIUS_M, falloff_m = FALLOFF_M, level_m = feet.y })
	world.paint(at, { radius_m = RADIUS_M, texture = "dirt" })
	world.remove_objects(at, RADIUS_M, "bush")
	return nil
end

return dig
