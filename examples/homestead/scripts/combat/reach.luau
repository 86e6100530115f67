--!strict
-- An action's range goes through walls and gates. A hand, a blow and a bite do not.

local world = require("@throng")
local health = require("./health")

local KNEE = world.vec(0, 0.5, 0)

local reach = {}

--- Those who crowd round are not in the way.
function reach.is_clear(self: world.Entity, other: world.Entity): boolean
	local hit = world.ray(self.eye, other.position + KNEE)
	if not hit then
		return true
	end
	local struck = hit.entity
	return struck ~= nil and (struck == other or struck:has(health.Health))
end

--- Gives what a survivor's action names, or refuses the action.
function reach.target(self: world.Entity, named: world.Entity?): world.Entity
	local target = named or world.refuse("It is gone")
	health.must_be_up(self)
	if not reach.is_clear(self, target) then
		world.refuse("Something is in the way")
	end
	return target
end

return reach
