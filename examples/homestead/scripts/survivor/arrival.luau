--!strict
-- A newcomer starts facing the beacon, with a little to eat and to work with.

local world = require("@throng")
local body = require("./body")
local green = require("../village/green")
local survivor = require("./state")

local FROM_BEACON_M = 10

local Welcome = world.message("Welcome", { is_first = world.field.bool() })
--- The client says that its player has been asked to choose a look, so that it asks only once.
local Dress = world.action("Dress", {})

-- One who has been here before is then put back where it left.
world.on_join(function(player)
	local yaw = 2 * world.random() - 1
	local at = green.ground(yaw, -FROM_BEACON_M)
	local avatar = survivor.Survivor:spawn({ at = at, yaw = yaw })
	avatar:send(Welcome, { is_first = player.first })
	return avatar
end)

survivor.Survivor:on(Welcome, function(self, welcome)
	if welcome.is_first then
		self:transact({ create = { berries = 3, fibre = 4 } })
	end
	body.set_pace(self)
end)

survivor.Survivor:on(Dress, function(self)
	self:get(survivor.Deeds).dressed = true
end)
