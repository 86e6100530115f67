--!strict
-- A newcomer starts facing the beacon, with a little to eat and to work with.

local world = require("@throng")
local green = require("../village/green")
local survivor = require("./state")

local FROM_BEACON_M = 10

local Welcome = world.message("Welcome", {})

-- One who has been here before is then put back where it left.
world.on_join(function(player)
	local yaw = 2 * world.random() - 1
	local at = green.ground(yaw, -FROM_BEACON_M)
	local avatar = survivor.Survivor:spawn({ at = at, yaw = yaw })
	if player.first then
		avatar:send(Welcome)
	end
	return avatar
end)

survivor.Survivor:on(Welcome, function(self)
	self:transact({ create = { berries = 3, fibre = 4 } })
end)
